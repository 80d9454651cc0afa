#include "SonotraceTuning.h"

static_assert(static_cast<SonoQuality>(ESonotraceQuality::Ultra) == SONO_QUALITY_ULTRA, "the enumeration must match the library's");

void FSonotraceSoundTuning::ApplyTo(SonoEmitterSettings& Native) const
{
	Native.occlusion_quality = static_cast<SonoQuality>(Quality);
	Native.occlusion_spread = SpreadMetres;
	Native.calculate_obstruction = bCalculateObstruction;
	Native.max_distance = MaxDistanceMetres;
	Native.layer_mask = static_cast<uint32>(LayerMask);
	Native.update_interval = UpdateIntervalSeconds;
	Native.movement_tolerance = MovementToleranceMetres;
	Native.loudness = Loudness;
	Native.dynamic_occlusion_state = bDynamicOcclusionState;
	Native.max_path_length_multiplier = MaxPathLengthMultiplier;
	Native.max_diffraction_degrees = MaxDiffractionDegrees;
	Native.distance_weight = DistanceWeight;
}

void FSonotraceRays::ApplyTo(SonoRays& Native) const
{
	Native.occlusion_ray_count = static_cast<uint32>(Occlusion.Rays);
	Native.occlusion_bounce_count = static_cast<uint32>(Occlusion.Bounces);
	Native.permeation_ray_count = static_cast<uint32>(Permeation.Rays);
	Native.permeation_bounce_count = static_cast<uint32>(Permeation.Bounces);
	Native.reverb_ray_count = static_cast<uint32>(Reverb.Rays);
	Native.reverb_bounce_count = static_cast<uint32>(Reverb.Bounces);
}
