#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <cmath>

#include "io/nbody/body_files.hpp"
#include "io/tissue/cell_files.hpp"
#include "support/fixtures.hpp"

namespace corpuscle::test {
namespace {

struct Tables {
  Bodies bodies(std::string_view content) {
    return io::read_bodies(scratch.write("a.csv", content), "auto", warn, Progress());
  }
  CellCentres cells(std::string_view content) {
    return io::read_cells(scratch.write("a.csv", content), "auto", warn, Progress());
  }
  std::vector<Bodies> shown(std::string_view content) {
    return io::read_shown_bodies(scratch.write("a.csv", content), "auto", true, warn, Progress());
  }

  Scratch scratch;
  std::string said;
  Warn warn = [this](const std::string& warning) { said += warning; };
};

}  // namespace

TEST_CASE_METHOD(Tables, "A table gives the same bodies however it was saved", "[io]") {
  const std::string content = GENERATE(
      "0.5 -1 2 3 4 5 -6\n2 0 0 0 0 0 0\n", "-1\t2\t3\t4\t5\t-6\t0.5\r\n0\t0\t0\t0\t0\t0\t2",
      "2 0.0\n0.5 -1 2 3 4 5 -6\n2 0 0 0 0 0 0\n",
      "My cluster\n\n# Mass [Msun] X [pc] Y [pc] Z [pc] VX VY VZ\n.5 -1 2 3 4 5 -6\n# note\n2 0 0 "
      "0 0 0 0 # last\n",
      "\"name\",\"v_x\",v_y,v_z,x (kpc),y,z,M\n\"a, b\",4,5,-6,-1,2,3,5e-1\n,,,,,,,\nb "
      "c,0,0,0,0,0,0,2\n",
      "Run 3;;;\nm;x;y;z;vx;vy;vz\n0,5;-1;2;3;4;5;-6\n2;0;0;0;0;0;0\n",
      "m x y z vx vy vz\n0,5 \u22121 2 3 4 5 \u22126\n2 0 0 0 0 0 0\n",
      "# m x y z vx vy vz\n5D-1, -1, 2, 3, 4, 5, -6\n2, 0, 0, 0, 0, 0, 0\n",
      "m\t\tx\ty\tz\tvx\tvy\tvz\n0.5\t-1\t2\t3\t4\t5\t-6\n2\t\t0\t0\t0\t0\t0\t0\n",
      "m,,x,y,z,vx,vy,vz,note\n0.5,,-1,2,3,4,5,-6,\"a \"\"b\"\"\nc; d\"\n2,,0,0,0,0,0,0,\n",
      "m,x,y,z,vx,vy,vz,note\n0.5,-1,2,3,4,5,-6,heavy; old, too\n2,0,0,0,0,0,0\n",
      "name,m,x,y,z,vx,vy,vz,note\nTotal eclipse,0.5,-1,2,3,4,5,-6\nb,2,0,0,0,0,0,0,average star\n",
      "m,x,y,z,vx,vy,vz\nkg,m,m,m,m/s,m/s,m/"
      "s\n0.5,-1,2,3,4,5,-6\nm,x,y,z,vx,vy,vz\n2,0,0,0,0,0,0\nTotal,1,1,1,1,1,1\n",
      "```\n| m | x | y | z | vx | vy | vz |\n|---|--:|---|---|---|---|---|\n| 0.5 | -1 | 2 | 3 | "
      "4 | 5 | -6 |\n| 2 | 0 | 0 | 0 | 0 | 0 | 0 |\n```\n",
      "\"m\" \"x\" \"y\" \"z\" \"vx\" \"vy\" \"vz\"\n\"1\" 0.5 -1 2 3 4 5 -6\n\"2\" 2 0 0 0 0 0 "
      "0\n",
      "x y positions of stars\nname m x y z Z u v w\nVega 0.5 -1 2 3 9 4 5 -6\nMax 2 0 0 0 9 0 0 "
      "0\n",
      "#,m,x,y,z,vx,vy,vz\n1,0.5,-1,2,3,4,5,-6\n2,2,0,0,0,0,0,0\n\nSaved on Monday\n");
  INFO(content);
  const Bodies read = bodies(content);
  REQUIRE(read.masses == std::vector{0.5, 2.0});
  CHECK((read.positions[0] == dvec3(-1, 2, 3) && read.velocities[0] == dvec3(4, 5, -6)));
}

TEST_CASE_METHOD(Tables, "The exports of image analysis give the same cells, shown or simulated",
                 "[io]") {
  const std::string content = GENERATE(
      "LABEL,ID,TRACK_ID,POSITION_X,POSITION_Y,POSITION_Z,POSITION_T,FRAME\nLabel,Spot ID,Track "
      "ID,X,Y,Z,T,Frame\n"
      "Label,Spot ID,Track ID,X,Y,Z,T,Frame\n,,,(micron),(micron),(micron),(sec),\n"
      "ID5,5,0,1.5,2,0.0,3.0,10\nID1,1,0,9,9,0.0,0.0,9\nID6,6,,3,4.25,0.0,3.0,10\n",
      "ImageNumber,ObjectNumber,AreaShape_Area,Location_Center_X,Location_Center_Y\n1,1,400,1.5,"
      "2\n1,2,401,3,4.25\n",
      "Image,Nuclei,Nuclei\nImageNumber,Nuclei_Location_Center_X,Nuclei_Location_Center_Y\n1,1.5,"
      "2\n1,3,4.25\n",
      " ,Label,Area,X,Y,XM,YM\n1,,4,1.5,2,0,0\n2,,4,3,4.25,0,0\n3,Mean,4,2,3,0,0\n4,SD,0,1,1,0,"
      "0\n5,Min,4,1,2,0,0\n6,Max,4,3,4,0,0\n",
      "Image\tName\tClass\tCentroid X µm\tCentroid Y µm\tCell: Area\nslide "
      "1.tif\tcell\t\t1.5\t2\t9\nslide\u00A0"
      "1.tif\tcell\t\t3\t4.25\t\n",
      "label,centroid-0,centroid-1\n1,2,1.5\n2,4.25,3\n",
      "Area,Centroid_1,Centroid_2\n7,1.5,2\n8,3,4.25\n",
      ",y,x,frame,particle\n0,8,8,0,0\n1,2,1.5,1,0\n2,4.25,3,1,1\n",
      "t,id,x,y\n0,1,8,8\n0.5,1,1.5,2\n0.5,2,3,4.25\n",
      "\"\";\"x\";\"y\";\"size\"\n\"1\";1,5;2;NA\n\"2\";3;4,25;7\n", "% y x\n2 1.5\n4.25 3\n",
      "  x y\na 1.5 2\nb 3 4.25\n", "The cells of run 3\n1.5 2\n3 4.25\n",
      "x,y,z, \n1.5,2,,1\n3,4.25,,2\n", "0,1\n1.5,2.0\n3.0,4.25\n");
  INFO(content);
  CHECK(cells(content).positions == std::vector<dvec3>{{1.5, 2, 0}, {3, 4.25, 0}});
  CHECK(shown(content).back().positions == std::vector<dvec3>{{1.5, 2, 0}, {3, 4.25, 0}});
}

TEST_CASE_METHOD(Tables, "Marks between thousands are read where the table settles them", "[io]") {
  const auto [content, mass] =
      GENERATE(table<std::string, double>({{"m,x,y\n\"1,200\",2,4.5\n", 1200},
                                           {"m,x,y\n\"1,200,000\",2,4\n", 1.2e6},
                                           {"m;x;y\n1,200;2,5;4\n", 1.2},
                                           {"m;x;y\n1,200;2,500;4,000\n", 1.2},
                                           {"m;x;y\n1.200;1.000,5;4\n", 1200},
                                           {"m;x;y\n1 200,5;2;4\n", 1200.5},
                                           {"m;x;y\n1'200.5;2;4\n", 1200.5},
                                           {"m,x,y\n1.200,2,4\n", 1.2}}));
  INFO(content);
  CHECK(bodies(content).masses[0] == mass);
}

TEST_CASE_METHOD(Tables, "A table that could be misread is refused with its cause", "[io]") {
  const auto [content, cause] = GENERATE(table<std::string, std::string>(
      {{"1 2 3 4 5 6 7\n", "Put their names above them"},
       {"m x y z\n1 2 3 4\n1 2 3\n", "line 3: it has 3 values"},
       {"m,x,y,z\n1,2,3,4\n1,2,3,4,5\n", "line 3: it has 5 values"},
       {"m x y z\n1 2 inf 4\n", "not a finite number"},
       {"m x y x\n1 2 3 4\n", "two columns"},
       {"m x y z\n", "no rows"},
       {"m,x,y,z,age\n1,2,3,4\n1,2,3,4,5\n", "line 2: it has 4 values"},
       {"Cell id x y area\n1 2 3 4\n", "5 headings, where the rows have 4"},
       {"m,x,y,z\n#DIV/0!,2,3,4\n1,2,3,4\n", "'#DIV/0!'"},
       {"m,x,y,z\n1,2,,4\n1,2,3,4\n", "'y' is missing"},
       {"m,x,y,z\n\"333,000\",0,0,0\n12,0,20,0\n", "'333,000', which may be 333000 or 333"},
       {"m;x;y;z\n333,000;0;0;0\n12;0;20;0\n", "thousands"},
       {"m;x;y\n1.200;2,5;4\n", "thousands"},
       {"area,row,column\n1,2,3\n4,5,6\n", "none of the headings 'area,row,column'"},
       {"row,col\n1 2\n3 4\n", "none of the headings"},
       {"Row place  Column place\n1 2\n3 4\n", "none of the headings"},
       {"# col 1: y\n# col 2: x\n1 2\n", "none of the headings"},
       {"# ra dec distance\n1 2 3\n4 5 6\n", "none of the headings"},
       {"1,2,3\nx,y,z\n4,5,6\n", "below the row in line 1"},
       {"x,y\n1,2\nsee below\n3,4\n", "line 3: 'see below' stands among the rows"},
       {"x,y,note\n1,2,\"open\n3,4,b\n", "never closed"},
       {"t,x,y\n0,1,1\n0,2,1\n0,3,1\n0,4,1\n0,5,1\n1,1,1\n1,2,1\n1,3,1\n",
        "may be those of frames"}}));
  INFO(content);
  CHECK_THROWS_WITH(bodies(content), ContainsSubstring("a.csv") && ContainsSubstring(cause));
}

TEST_CASE_METHOD(Tables, "A row of units gives G, and what is left out is told", "[io]") {
  const Bodies read = bodies(
      "note,mass,x,y,z,vx,vy,vz\n,Msun,pc,pc,pc,km/s,km/s,km/"
      "s\na,1,0,0,0,0,0,0\nTotal,1,0,0,0,0,0,0\n");
  CHECK_THAT(read.gravitational_constant.value(), WithinRel(4.30091e-3, 1e-5));
  CHECK_THAT(said,
             ContainsSubstring("left out: 'Total'") && ContainsSubstring("'note' is not used"));
}

TEST_CASE_METHOD(Tables, "Types in words are numbered, and a shown table keeps its other columns",
                 "[io]") {
  constexpr std::string_view content =
      "frame,x,y,Class,Cell: "
      "Area,f_x,f_y,f_z\n0,1,2,mean,7,1,2,3\n1,1,2,Stroma.,NA,1,2,3\n1,3,4,mean,8,4,5,6\n";
  CHECK(cells(content).columns.at("type") == std::vector{1.0, 0.0});
  CHECK_THAT(said,
             ContainsSubstring("'mean' is 0, 'stroma' is 1") && ContainsSubstring("2 frames"));
  const std::vector<Bodies> frames = shown(content);
  REQUIRE(frames.size() == 2);
  CHECK(frames[1].texts.at("class")[0] == "Stroma.");
  const std::vector<double>& areas = frames[1].columns.at("cell_area").values;
  CHECK((std::isnan(areas[0]) && areas[1] == 8));
  CHECK(frames[1].columns.at("f").values == std::vector<double>{1, 2, 3, 4, 5, 6});
}

TEST_CASE_METHOD(Tables, "A row of totals needs no label, and a square's last corner is none",
                 "[io]") {
  CHECK(cells("x,y\n1.5,2\n3,4.25\n7,1\n11.5,7.25\n").positions.size() == 3);
  CHECK(cells("x,y\n0,0\n1.5,0\n0,1.5\n1.5,1.5\n").positions.size() == 4);
}

}  // namespace corpuscle::test
