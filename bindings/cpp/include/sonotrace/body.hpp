// Mirrors an engine's collision in a world: bodies of several parts, instanced many times, with shared meshes.
#pragma once

#include <algorithm>
#include <cstring>
#include <iterator>
#include <map>
#include <memory>
#include <vector>

#include "matrix.hpp"
#include "world.hpp"

namespace sono {

using SharedMesh = std::shared_ptr<const Mesh>;

// Creates each asset's mesh once, and frees it with the last body that uses it.
class MeshCache {
public:
    // Identifies a mesh: for example its asset, version and materials.
    using Key = std::vector<uint64_t>;

    // `make` returns a `Result<Mesh>`. It is called only if no mesh with this key is in use.
    template <class Make>
    Result<SharedMesh> find_or_make(const Key& key, Make&& make) {
        if (meshes_.size() >= purge_threshold_) {
            purge_expired();
        }
        std::weak_ptr<const Mesh>& entry = meshes_[key];
        if (SharedMesh found = entry.lock()) {
            return {SONO_OK, std::move(found)};
        }
        Result<Mesh> created = make();
        if (!created) {
            return {created.code, nullptr};
        }
        SharedMesh mesh = std::make_shared<const Mesh>(std::move(*created));
        entry = mesh;
        return {SONO_OK, std::move(mesh)};
    }

private:
    // A level that streams for hours must not keep a key for every mesh that it has ever loaded.
    void purge_expired() {
        for (auto entry = meshes_.begin(); entry != meshes_.end();) {
            entry = entry->second.expired() ? meshes_.erase(entry) : std::next(entry);
        }
        purge_threshold_ = 2 * meshes_.size() + 64;
    }

    std::map<Key, std::weak_ptr<const Mesh>> meshes_;
    size_t purge_threshold_ = 0;
};

// One shape of a body.
struct Part {
    // Its `transform` is not used, and its `mesh` is the one below.
    SonoGeometryDef def = sono_geometry_def();
    SharedMesh mesh;
    SonoMatrix in_body = identity_matrix;
};

class Body {
public:
    Body() = default;
    Body(WorldRef world, std::vector<Part> parts) : world_(world), parts_(std::move(parts)) {}
    Body(Body&&) = default;
    Body& operator=(Body&&) = default;

    // One more than the highest index in use. Cleared instances below that index are counted.
    size_t instance_count() const { return instances_.size(); }

    bool has_instance(size_t index) const { return index < instances_.size() && instances_[index].has_transform; }

    bool is_instance_at(size_t index, const SonoMatrix& transform) const {
        return has_instance(index) && std::memcmp(&instances_[index].transform, &transform, sizeof transform) == 0;
    }

    // Creates or moves one instance, and does nothing if it has this transform already. If the library rejects the
    // transform, the instance has no geometry until it gets a different one, so the error is returned only once.
    SonoResult set_instance(size_t index, const SonoMatrix& transform) {
        if (is_instance_at(index, transform)) {
            return SONO_OK;
        }
        Instance& instance = get_or_add_instance(index);
        instance.has_transform = true;
        instance.transform = transform;
        const SonoResult code = update_geometries(instance);
        if (code != SONO_OK) {
            instance.geometries.clear();
        }
        return code;
    }

    // Destroys one instance's geometry. The other instances keep their indices.
    void clear_instance(size_t index) {
        if (index < instances_.size()) {
            instances_[index] = Instance();
        }
    }

    // Gives an instance a new index with no call to the library, except to destroy the instance that had that index.
    void relocate_instance(size_t old_index, size_t new_index) {
        if (!has_instance(old_index)) {
            clear_instance(new_index);
        } else if (old_index != new_index) {
            Instance instance = std::exchange(instances_[old_index], Instance());
            get_or_add_instance(new_index) = std::move(instance);
        }
    }

    // Destroys the instances from index `count` on.
    void truncate_instances(size_t count) {
        if (count < instances_.size()) {
            instances_.resize(count);
        }
    }

    // Sets all instances, as `set_instance` does, and returns the last error. It takes time linear in `count`, so
    // update a large body with the calls above.
    SonoResult place(const SonoMatrix* transforms, size_t count) {
        if (count != instances_.size()) {
            reorder_instances(transforms, count);
        }
        SonoResult last_error = SONO_OK;
        for (size_t i = 0; i < count; i++) {
            const SonoResult code = set_instance(i, transforms[i]);
            last_error = code == SONO_OK ? last_error : code;
        }
        return last_error;
    }

private:
    struct Instance {
        bool has_transform = false;
        SonoMatrix transform = identity_matrix;
        std::vector<Geometry> geometries;
    };

    struct MatrixLess {
        bool operator()(const SonoMatrix& a, const SonoMatrix& b) const { return std::memcmp(&a, &b, sizeof a) < 0; }
    };

    Instance& get_or_add_instance(size_t index) {
        if (index >= instances_.size()) {
            instances_.resize(index + 1);
        }
        return instances_[index];
    }

    // Removing one instance renumbers others. This matches them by transform, because moving each to the transform of
    // its neighbour would invalidate the results of every sound near them.
    void reorder_instances(const SonoMatrix* transforms, size_t count) {
        std::multimap<SonoMatrix, Instance, MatrixLess> displaced;
        for (size_t i = 0; i < instances_.size(); i++) {
            if (has_instance(i) && (i >= count || !is_instance_at(i, transforms[i]))) {
                const SonoMatrix transform = instances_[i].transform;
                displaced.emplace(transform, std::exchange(instances_[i], Instance()));
            }
        }
        instances_.resize(count);
        for (size_t i = 0; i < count; i++) {
            const auto found = has_instance(i) ? displaced.end() : displaced.find(transforms[i]);
            if (found != displaced.end()) {
                instances_[i] = std::move(found->second);
                displaced.erase(found);
            }
        }
    }

    SonoResult update_geometries(Instance& instance) {
        for (size_t i = 0; i < parts_.size(); i++) {
            if (i == instance.geometries.size()) {
                SonoGeometryDef def = parts_[i].def;
                def.mesh = parts_[i].mesh ? parts_[i].mesh->handle() : SonoMesh{};
                Result<Geometry> geometry = world_.create_geometry(def);
                if (!geometry) {
                    return geometry.code;
                }
                instance.geometries.push_back(std::move(*geometry));
            }
            const SonoResult code = instance.geometries[i].set_matrix(compose(instance.transform, parts_[i].in_body));
            if (code != SONO_OK) {
                return code;
            }
        }
        return SONO_OK;
    }

    WorldRef world_;
    std::vector<Part> parts_;
    std::vector<Instance> instances_;
};

// Winds a convex hull's triangles outwards, which physics engines do not guarantee. A wall's thickness depends on it.
inline void wind_outwards(const std::vector<SonoVector3F>& vertices, std::vector<uint32_t>& indices) {
    if (std::any_of(indices.begin(), indices.end(), [&](uint32_t index) { return index >= vertices.size(); })) {
        return;  // Creating the mesh reports the invalid index.
    }
    SonoVector3D centroid{};
    for (const SonoVector3F& v : vertices) {
        const auto count = static_cast<double>(vertices.size());
        centroid = {centroid.x + v.x / count, centroid.y + v.y / count, centroid.z + v.z / count};
    }
    const auto get_offset_from_centroid = [&](uint32_t i) {
        return SonoVector3D{vertices[i].x - centroid.x, vertices[i].y - centroid.y, vertices[i].z - centroid.z};
    };
    for (size_t i = 0; i + 2 < indices.size(); i += 3) {
        const SonoVector3D a = get_offset_from_centroid(indices[i]);
        const SonoVector3D b = get_offset_from_centroid(indices[i + 1]);
        const SonoVector3D c = get_offset_from_centroid(indices[i + 2]);
        if (a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x) < 0) {
            std::swap(indices[i + 1], indices[i + 2]);
        }
    }
}

}  // namespace sono
