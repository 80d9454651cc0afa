#include "SonotraceSettings.h"

SonoWorldDef USonotraceSettings::MakeWorldDef() const
{
	SonoWorldDef Def = sono_world_def();
	Def.space = sono_space_preset(SONO_SPACE_UNREAL);
	Def.loss_scale = LossScale;
	Def.air_absorption = AirAbsorption;
	Def.smoothing_seconds = SmoothingSeconds;
	Def.path_range = PathRangeMetres;
	Def.threads = static_cast<uint32>(Threads);
	Def.budget_ms = BudgetMs;
	return Def;
}

SonoFmodSettings USonotraceSettings::MakeFmodSettings() const
{
	SonoFmodSettings Settings = sono_fmod_def().settings;
	Settings.apparent_position = bApparentPosition;
	Settings.drive_reverb = bDriveReverb;
	return Settings;
}
