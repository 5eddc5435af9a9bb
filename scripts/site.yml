# The tools that scripts/site.sh installs into .env/site.
name: corpuscle-site
channels:
  - conda-forge
dependencies:
  - mkdocs=1.6
  - mkdocs-material=9.7
