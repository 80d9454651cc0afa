# find_package(Sonotrace) defines Sonotrace::Sonotrace: the library with its C and C++ headers.
get_filename_component(_sono_root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
set(_sono_kind SHARED)
set(_sono_file libsonotrace.so)

if(IOS)
    set(_sono_platform ios-arm64)
    set(_sono_kind STATIC)
    set(_sono_file libsonotrace.a)
elseif(APPLE)
    set(_sono_platform macos)
    set(_sono_file libsonotrace.dylib)
else()
    string(TOLOWER "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" _sono_platform)
    string(REPLACE amd64 x86_64 _sono_platform "${_sono_platform}")
    string(REPLACE aarch64 arm64 _sono_platform "${_sono_platform}")
    if(WIN32)
        set(_sono_file sonotrace.dll)
    endif()
endif()

set(_sono_directory "${_sono_root}/lib/${_sono_platform}")
if(NOT EXISTS "${_sono_directory}/${_sono_file}" OR CMAKE_SIZEOF_VOID_P EQUAL 4)
    set(Sonotrace_FOUND FALSE)
    set(Sonotrace_NOT_FOUND_MESSAGE "This needs a 64-bit build and ${_sono_directory}/${_sono_file}.")
elseif(NOT TARGET Sonotrace::Sonotrace)
    add_library(Sonotrace::Sonotrace ${_sono_kind} IMPORTED)
    set_target_properties(Sonotrace::Sonotrace PROPERTIES
        IMPORTED_LOCATION "${_sono_directory}/${_sono_file}"
        INTERFACE_INCLUDE_DIRECTORIES "${_sono_root}/include"
        INTERFACE_COMPILE_FEATURES cxx_std_17)
    if(WIN32)
        set_target_properties(Sonotrace::Sonotrace PROPERTIES IMPORTED_IMPLIB "${_sono_directory}/sonotrace.lib")
    endif()
endif()

# Puts the library beside a program where the system would not find it otherwise.
function(sonotrace_copy_library target)
    if(WIN32)
        add_custom_command(TARGET ${target} POST_BUILD COMMAND "${CMAKE_COMMAND}" -E copy_if_different
            "$<TARGET_FILE:Sonotrace::Sonotrace>" "$<TARGET_FILE_DIR:${target}>" VERBATIM)
    endif()
endfunction()

unset(_sono_root)
unset(_sono_kind)
unset(_sono_file)
unset(_sono_platform)
unset(_sono_directory)
