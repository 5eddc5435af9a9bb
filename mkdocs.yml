# The manual as a site. scripts/site.sh builds it.
site_name: Corpuscle
site_dir: build/site

theme:
  name: material
  font: false # so that the site loads nothing from elsewhere
  features: [navigation.tabs, navigation.sections, content.code.copy, search.highlight]

use_directory_urls: false
plugins: [search]
markdown_extensions:
  - pymdownx.superfences
  - toc:
      permalink: true
      # GitHub's anchors, so that a link works in both places
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

validation:
  omitted_files: warn
  anchors: warn

nav:
  - Home: README.md
  - Start:
      - Your first ten minutes: start.md
      - Installing: install.md
      - Coming from VMD or cellGPU: coming-from.md
  - Recipes:
      - Molecules: recipes/molecules.md
      - Materials: recipes/materials.md
      - Galaxies: recipes/galaxies.md
      - Tissues: recipes/tissues.md
  - Reference:
      - Ways to work:
          - The window: reference/window.md
          - Commands: reference/commands.md
          - Python: reference/python.md
          - In a browser: reference/browser.md
          - Several GPUs: reference/ranks.md
          - The C++ library: reference/library.md
          - Scenes: reference/scenes.md
          - Parameters: reference/parameters.md
      - Data:
          - Formats: reference/formats.md
          - Tables: reference/tables.md
          - Trajectories: reference/trajectories.md
          - Interactive MD: reference/imd.md
          - Selections: reference/selections.md
      - Pictures and analysis:
          - Figures and movies: reference/figures.md
          - Surfaces: reference/surfaces.md
          - Implicit ligand sampling: reference/ils.md
          - Projections: reference/projection.md
          - Measuring: reference/measuring.md
          - Analysis: reference/analysis.md
      - Simulations:
          - Running simulations: reference/simulations.md
          - Gravity: reference/gravity.md
          - Gas: reference/gas.md
          - Molecular dynamics: reference/md.md
          - Tissue: reference/tissue.md
          - More models of tissue: reference/tissue-models.md
          - Tissues in motion: reference/tissue-motion.md
  - Methods:
      - Surfaces: methods/surfaces.md
      - Implicit ligand sampling: methods/ils.md
      - Analysis: methods/analysis.md
      - Gravity: methods/gravity.md
      - Gas: methods/gas.md
      - Molecular dynamics: methods/md.md
      - Tissue: methods/tissue.md
      - Several GPUs: methods/ranks.md
      - Performance: methods/performance.md
  - For contributors:
      - Building: contributing/building.md
      - Testing: contributing/testing.md
      - Architecture: contributing/architecture.md
      - Design choices: contributing/design-choices.md
