// The benchmarks' baseline: Embree 4 on one thread, with single rays and no caching between frames.
#include <embree4/rtcore.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace {

struct Vec {
    float x, y, z;
};
Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
Vec operator*(Vec a, float s) { return {a.x * s, a.y * s, a.z * s}; }
float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vec normalise(Vec a) { return a * (1 / std::sqrt(dot(a, a))); }

struct Ray {
    Vec origin, direction;
    float t_max;
};

struct Baseline {
    RTCDevice device;
    RTCScene scene;
};

RTCRay make_rtc_ray(Ray ray) {
    return {ray.origin.x, ray.origin.y, ray.origin.z, 0, ray.direction.x, ray.direction.y, ray.direction.z, 0, ray.t_max, ~0u, 0, 0};
}

bool is_occluded(RTCScene scene, Ray ray) {
    RTCRay rtc_ray = make_rtc_ray(ray);
    rtcOccluded1(scene, &rtc_ray);
    return rtc_ray.tfar < 0;
}

bool find_closest_hit(RTCScene scene, Ray ray, RTCRayHit &out) {
    out.ray = make_rtc_ray(ray);
    out.hit.geomID = out.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
    rtcIntersect1(scene, &out);
    return out.hit.geomID != RTC_INVALID_GEOMETRY_ID;
}

struct HitCounter {
    RTCRayQueryContext context;
    uint32_t hit_count;
};

uint32_t count_all_hits(RTCScene scene, Ray ray) {
    HitCounter counter{};
    rtcInitRayQueryContext(&counter.context);
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.context = &counter.context;
    arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    arguments.filter = [](const RTCFilterFunctionNArguments *hit) {
        reinterpret_cast<HitCounter *>(hit->context)->hit_count++;
        hit->valid[0] = 0;
    };
    RTCRay rtc_ray = make_rtc_ray(ray);
    rtcOccluded1(scene, &rtc_ray, &arguments);
    return counter.hit_count;
}

uint32_t count_occluded_in_packet(RTCScene scene, const Ray *rays) {
    RTCRay16 packet{};
    alignas(64) int valid[16];
    for (int i = 0; i < 16; i++) {
        const Ray &ray = rays[i];
        packet.org_x[i] = ray.origin.x, packet.org_y[i] = ray.origin.y, packet.org_z[i] = ray.origin.z;
        packet.dir_x[i] = ray.direction.x, packet.dir_y[i] = ray.direction.y, packet.dir_z[i] = ray.direction.z;
        packet.tfar[i] = ray.t_max, packet.mask[i] = ~0u, valid[i] = -1;
    }
    RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    rtcOccluded16(valid, scene, &packet, &arguments);
    return static_cast<uint32_t>(std::count_if(packet.tfar, packet.tfar + 16, [](float t) { return t < 0; }));
}

Vec get_fibonacci_sphere_point(size_t i, size_t count) {
    float y = 1 - (2 * static_cast<float>(i) + 1) / static_cast<float>(count), azimuth = 2.3999632f * static_cast<float>(i);
    return {std::sqrt(1 - y * y) * std::cos(azimuth), y, std::sqrt(1 - y * y) * std::sin(azimuth)};
}

}  // namespace

extern "C" {

Baseline *baseline_create(const Vec *vertices, size_t vertex_count, const uint32_t *indices, size_t triangle_count) {
    RTCDevice device = rtcNewDevice("threads=1");
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    std::memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, vertex_count), vertices, 12 * vertex_count);
    std::memcpy(rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, triangle_count), indices, 12 * triangle_count);
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcCommitScene(scene);
    return new Baseline{device, scene};
}

void baseline_destroy(Baseline *baseline) {
    rtcReleaseScene(baseline->scene);
    rtcReleaseDevice(baseline->device);
    delete baseline;
}

// Returns the hit count. `query` 0 to 3 selects any hit, closest hit, all hits, and any hit in packets of 16.
uint64_t baseline_cast_rays(const Baseline *baseline, uint32_t query, const Ray *rays, size_t count) {
    uint64_t hit_count = 0;
    RTCRayHit hit;
    for (size_t i = 0; i < count; i += query == 3 ? 16 : 1) {
        hit_count += query == 0   ? is_occluded(baseline->scene, rays[i])
                : query == 1 ? find_closest_hit(baseline->scene, rays[i], hit)
                : query == 2 ? count_all_hits(baseline->scene, rays[i])
                            : count_occluded_in_packet(baseline->scene, rays + i);
    }
    return hit_count;
}

// Per emitter: 16 rays to validate the sample points, one ray from the listener to each valid point, and one all-hits ray.
uint64_t baseline_trace_direct(const Baseline *baseline, const Vec *listener, const Vec *emitters, size_t count, float source_radius) {
    Vec offsets[16];
    for (size_t i = 0; i < 16; i++) offsets[i] = get_fibonacci_sphere_point(i, 16) * (source_radius * std::cbrt(static_cast<float>(i * 7 % 16 + 1) / 16));
    uint64_t hit_count = 0;
    for (size_t s = 0; s < count; s++) {
        for (Vec offset : offsets) {
            if (!is_occluded(baseline->scene, {emitters[s], offset, 1})) hit_count += is_occluded(baseline->scene, {*listener, emitters[s] + offset - *listener, 1});
        }
        hit_count += count_all_hits(baseline->scene, {*listener, emitters[s] - *listener, 1});
    }
    return hit_count;
}

// Per bounce: one shadow ray to each emitter in front of the surface. Half the bounces are diffuse.
// Returns the number of unoccluded shadow rays.
uint64_t baseline_trace_reflections(const Baseline *baseline, const Vec *listener, const Vec *emitters, size_t count, size_t ray_count, size_t bounce_count) {
    Vec diffuse_directions[257];
    for (size_t i = 0; i < 257; i++) diffuse_directions[i] = get_fibonacci_sphere_point(i * 101 % 257, 257);
    uint64_t visible_count = 0;
    for (size_t r = 0; r < ray_count; r++) {
        Ray ray{*listener, get_fibonacci_sphere_point(r, ray_count), INFINITY};
        RTCRayHit hit;
        for (size_t b = 0; b < bounce_count && find_closest_hit(baseline->scene, ray, hit); b++) {
            Vec normal = normalise({hit.hit.Ng_x, hit.hit.Ng_y, hit.hit.Ng_z});
            if (dot(normal, ray.direction) > 0) normal = normal * -1;
            ray.origin = ray.origin + ray.direction * hit.ray.tfar + normal * 0.005f;
            ray.direction = (r + b) % 2 ? ray.direction - normal * (2 * dot(normal, ray.direction))
                                         : normalise(normal * 1.001f + diffuse_directions[(r * bounce_count + b) % 257]);
            for (size_t s = 0; s < count; s++) {
                Vec to_emitter = emitters[s] - ray.origin;
                if (dot(to_emitter, normal) > 0) visible_count += !is_occluded(baseline->scene, {ray.origin, to_emitter, 1});
            }
        }
    }
    return visible_count;
}
}
