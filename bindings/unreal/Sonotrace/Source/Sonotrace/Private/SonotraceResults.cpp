#include "SonotraceResults.h"

FSonotracePropagation::FSonotracePropagation(const sono::Result<SonoPropagation>& Native)
{
	if (!Native)
	{
		return;
	}
	bReady = Native->status == SONO_STATUS_READY;
	Occlusion = Native->occlusion;
	Obstruction = Native->obstruction;
	Permeation = Native->permeation;
	WallLossDb = FSonotraceBands(Native->wall_loss_db);
	Gain = FSonotraceBands(Native->gain);
	Volume = FSonotraceBands(Native->volume);
	ReverbSend = Native->reverb_send;
	bHasPath = Native->has_path;
	PathLengthMetres = Native->path_length;
	Direction = Sonotrace::ToVector(Native->direction);
	ApparentLocation = Sonotrace::ToVector(Native->apparent_position);
}

FSonotraceRoom::FSonotraceRoom(const SonoAmbience& Ambience, const SonoReverb& Reverb)
	: bAmbienceReady(Ambience.ready)
	, AmbienceVolume(Ambience.volume)
	, AmbienceDirection(Sonotrace::ToVector(Ambience.direction))
	, Outdoors(Ambience.outdoor_share)
	, bReverbReady(Reverb.ready)
	, DecaySeconds(Reverb.decay_seconds)
{
	if (Reverb.ready)
	{
		WetDb = Reverb.wet_db;
	}
}
