// Affine matrix arithmetic for positioning geometry.
#pragma once

#include "sonotrace.h"

namespace sono {

inline constexpr SonoMatrix identity_matrix{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};

inline SonoVector3D transform_direction(const SonoMatrix& m, SonoVector3D v) {
    return {m.x_axis.x * v.x + m.y_axis.x * v.y + m.z_axis.x * v.z,
            m.x_axis.y * v.x + m.y_axis.y * v.y + m.z_axis.y * v.z,
            m.x_axis.z * v.x + m.y_axis.z * v.y + m.z_axis.z * v.z};
}

inline SonoVector3D transform_point(const SonoMatrix& m, SonoVector3D point) {
    const SonoVector3D offset = transform_direction(m, point);
    return {offset.x + m.position.x, offset.y + m.position.y, offset.z + m.position.z};
}

// `inner` first, then `outer`. Unlike a product of position, rotation and scale, it keeps shear.
inline SonoMatrix compose(const SonoMatrix& outer, const SonoMatrix& inner) {
    return {transform_direction(outer, inner.x_axis), transform_direction(outer, inner.y_axis),
            transform_direction(outer, inner.z_axis), transform_point(outer, inner.position)};
}

}  // namespace sono
