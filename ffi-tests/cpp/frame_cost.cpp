// Prints what a frame costs the game's thread through the wrapper and through plain C, in the same run:
//   cargo test --release --test cpp frame_cost -- --ignored --nocapture
#include <algorithm>
#include <ctime>

#include "check.hpp"

struct Scene {
    sono::World world;
    sono::Listener listener;
    std::vector<sono::Emitter> owners;
    std::vector<SonoEmitter> handles;
    std::vector<SonoVector3D> positions;
    std::vector<SonoPropagation> results;
    uint32_t count;
};

constexpr float dt = 1.0f / 60;

static void run_c_single_calls(Scene& c) {
    for (uint32_t i = 0; i < c.count; i++) CHECK_OK(sono_emitter_set_position(c.handles[i], c.positions[i]));
    CHECK_OK(sono_world_commit(c.world, dt));
    for (uint32_t i = 0; i < c.count; i++) CHECK_OK(sono_emitter_get_propagation(c.handles[i], c.listener, &c.results[i]));
}

static void run_cpp_single_calls(Scene& c) {
    for (uint32_t i = 0; i < c.count; i++) CHECK_OK(c.owners[i].set_position(c.positions[i]));
    CHECK_OK(c.world.commit(dt));
    for (uint32_t i = 0; i < c.count; i++) {
        const sono::Result<SonoPropagation> propagation = c.owners[i].propagation(c.listener);
        CHECK(propagation);
        c.results[i] = *propagation;
    }
}

static void run_c_array_calls(Scene& c) {
    CHECK_OK(sono_emitter_set_positions(c.world, c.handles.data(), c.positions.data(), c.count));
    CHECK_OK(sono_world_commit(c.world, dt));
    CHECK_OK(sono_listener_get_propagations(c.listener, c.handles.data(), c.results.data(), c.count));
}

static void run_cpp_array_calls(Scene& c) {
    CHECK_OK(c.world.set_positions(c.handles.data(), c.positions.data(), c.count));
    CHECK_OK(c.world.commit(dt));
    CHECK_OK(c.listener.propagations(c.handles.data(), c.results.data(), c.count));
}

static double get_thread_microseconds() {
    timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e6 * static_cast<double>(now.tv_sec) + 1e-3 * static_cast<double>(now.tv_nsec);
}

int main() {
    std::puts("median CPU time of the game's thread, in microseconds a frame\nemitters   C singly C++ singly   C arrays C++ arrays");
    for (const uint32_t count : {1u, 256u, 4096u}) {
        Scene scene{expect_value(sono::create_world()), {}, {}, {}, {}, std::vector<SonoPropagation>(count), count};
        scene.listener = expect_value(scene.world.create_listener(sono_listener_def()));
        for (uint32_t i = 0; i < count; i++) {
            scene.handles.push_back(scene.owners.emplace_back(expect_value(scene.world.create_emitter(sono_emitter_def()))));
            scene.positions.push_back({1.0 + i % 64, 0, 1.0 * (i / 64)});
        }
        // The variants are interleaved, so that all see the same noise.
        void (*const variants[])(Scene&) = {run_c_single_calls, run_cpp_single_calls, run_c_array_calls, run_cpp_array_calls};
        std::vector<double> times[4];
        for (int frame = 0; frame < 4 * 301; frame++) {
            for (SonoVector3D& position : scene.positions) position.y += 0.025;
            const int variant = (frame + frame / 4) % 4;
            const double start = get_thread_microseconds();
            variants[variant](scene);
            times[variant].push_back(get_thread_microseconds() - start);
            CHECK_OK(scene.world.wait(60000));
        }
        std::printf("%8u", count);
        for (std::vector<double>& samples : times) {
            std::sort(samples.begin(), samples.end());
            std::printf(" %10.1f", samples[samples.size() / 2]);
        }
        std::puts("");
    }
}
