// Named tests that run in order and stop at the first failure.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "sonotrace.hpp"

inline const char* current_test_name = "";
inline std::vector<std::pair<const char*, void (*)()>> all_tests;

#define TEST(name)                                                               \
    static void name();                                                          \
    static const bool name##_is_registered = (all_tests.emplace_back(#name, name), true); \
    static void name()

#define CHECK(condition) check_condition(static_cast<bool>(condition), #condition, __FILE__, __LINE__)
#define CHECK_OK(call) CHECK((call) == SONO_OK)
#define CHECK_NEAR(value, expected, tolerance) check_near(value, expected, tolerance, #value, __FILE__, __LINE__)

inline void check_condition(bool passed, const char* text, const char* file, int line) {
    if (!passed) {
        std::printf("%s:%d: %s: %s (last error: %s)\n", file, line, current_test_name, text, sono_last_error());
        std::fflush(stdout);
        std::_Exit(1);
    }
}

inline void check_near(double value, double expected, double tolerance, const char* text, const char* file, int line) {
    const bool passed = std::abs(value - expected) <= tolerance;
    if (!passed) {
        std::printf("%g is not within %g of %g\n", value, tolerance, expected);
    }
    check_condition(passed, text, file, line);
}

template <class T>
T expect_value(sono::Result<T> result) {
    CHECK(result);
    return std::move(*result);
}

inline void run_tests() {
    for (const auto& [name, test] : all_tests) {
        current_test_name = name;
        test();
    }
    std::printf("%d tests passed\n", static_cast<int>(all_tests.size()));
}
