cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES CXX)

set(BITKILN_GIT_URL "" CACHE STRING "A git repository to build bitkiln from, in place of the installed one")
set(BITKILN_GIT_TAG main CACHE STRING "Its tag or commit")
if(BITKILN_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(bitkiln GIT_REPOSITORY ${BITKILN_GIT_URL} GIT_TAG ${BITKILN_GIT_TAG})
  FetchContent_MakeAvailable(bitkiln)
else()
  find_package(bitkiln 0.1 REQUIRED)
endif()
find_package(GTest CONFIG REQUIRED)

add_executable(water_test water.cpp water_test.cpp)
target_link_libraries(water_test PRIVATE bitkiln::ref bitkiln::golden GTest::gmock_main)

enable_testing()
add_test(NAME water COMMAND water_test WORKING_DIRECTORY ${game_SOURCE_DIR})
