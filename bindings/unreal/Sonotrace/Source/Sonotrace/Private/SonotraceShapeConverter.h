#pragma once

#include "CoreMinimal.h"
#include "SonotraceCollision.h"
#include "SonotraceMaterialCache.h"

class ULandscapeHeightfieldCollisionComponent;

/** Converts collision to the parts of a sono::Body. Cooked games keep collision, but not render vertices. */
class FSonotraceShapeConverter
{
public:
	FSonotraceShapeConverter(sono::WorldRef InWorld, FSonotraceMaterialCache& InMaterialCache) : World(InWorld), MaterialCache(InMaterialCache) {}

	/** `Body` is one of the bodies that InspectCollision returned for `Component`. */
	sono::Body ConvertBody(const UPrimitiveComponent& Component, const FSonotraceCollisionBody& Body);

private:
	struct FConversion
	{
		const UPrimitiveComponent& Component;
		/** The initial values of each part. */
		SonoGeometryDef Def;
		/** By material slot. Empty if `Def.material` applies to all faces. */
		std::vector<SonoMaterial> Materials;
		std::vector<sono::Part> Parts;
	};

	void AddSimpleShapes(FConversion& Conversion, const UBodySetup& Setup);
	void AddTriangleMeshes(FConversion& Conversion, const UBodySetup& Setup);
	void AddHeightfield(FConversion& Conversion, const ULandscapeHeightfieldCollisionComponent& Landscape, const Chaos::FHeightField& Field);
	static void AddMeshPart(FConversion& Conversion, sono::Part Part, sono::Result<sono::SharedMesh> Mesh);

	sono::WorldRef World;
	FSonotraceMaterialCache& MaterialCache;
	sono::MeshCache MeshCache;
};
