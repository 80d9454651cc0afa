# In the unpacked SDK: cmake -S examples -B build && cmake --build build && ctest --test-dir build
cmake_minimum_required(VERSION 3.16)
project(SonotraceExamples C CXX)
enable_testing()

find_package(Sonotrace 0.1 REQUIRED HINTS "${CMAKE_CURRENT_SOURCE_DIR}/..")

foreach(language c cpp)
    add_executable(tour_${language} tour.${language})
    target_link_libraries(tour_${language} PRIVATE Sonotrace::Sonotrace $<$<PLATFORM_ID:Linux,Android>:m>)
    sonotrace_copy_library(tour_${language})
    add_test(NAME tour_${language} COMMAND tour_${language})
endforeach()
