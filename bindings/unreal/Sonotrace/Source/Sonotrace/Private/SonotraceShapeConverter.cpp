#include "SonotraceShapeConverter.h"

#include "Chaos/HeightField.h"
#include "Chaos/TriangleMeshImplicitObject.h"
#include "LandscapeHeightfieldCollisionComponent.h"
#include "PhysicsEngine/BodySetup.h"
#include "SonotraceGeometryComponent.h"
#include "SonotraceNativeLibrary.h"

namespace Sonotrace::Shapes
{
/** Marks a material slot whose triangles are omitted. It is never passed to the library. */
constexpr SonoMaterial ExcludedMaterial{~uint64_t{0}};

/** `Version` changes when a procedural or spline mesh is cooked again. */
static sono::MeshCache::Key MakeMeshKey(const UObject& Asset, const FGuid& Version, ESonotraceShapeType Type, int32 Index, const std::vector<SonoMaterial>& Materials)
{
	sono::MeshCache::Key Key{Asset.GetUniqueID(), Version.A, Version.B, Version.C, Version.D, static_cast<uint64>(Type), static_cast<uint64>(Index)};
	for (const SonoMaterial& Material : Materials)
	{
		Key.push_back(Material.id);
	}
	return Key;
}

template <class Vector>
static SonoVector3F ToVertex(const Vector& Point)
{
	return {static_cast<float>(Point.X), static_cast<float>(Point.Y), static_cast<float>(Point.Z)};
}

static SonoMeshDef MakeMeshDef(const std::vector<SonoVector3F>& Vertices, const std::vector<uint32_t>& Indices)
{
	SonoMeshDef Def = sono_mesh_def();
	Def.vertices = Vertices.data();
	Def.vertex_count = static_cast<uint32>(Vertices.size());
	Def.indices = Indices.data();
	Def.index_count = static_cast<uint32>(Indices.size());
	return Def;
}

static SonoGeometryDef MakeGeometryDef(const UPrimitiveComponent& Component)
{
	SonoGeometryDef Def = sono_geometry_def();
	Def.owner = GetOwnerId(Component.GetOwner());
	Def.user_id = Component.GetUniqueID();
	Def.loose = Component.IsSimulatingPhysics();
	if (const USonotraceGeometryComponent* Override = FindGeometryOverride(Component))
	{
		Def.layers = static_cast<uint32>(Override->Layers);
		Def.sheets = Override->bHollow;
	}
	return Def;
}

static sono::Result<sono::Mesh> CreateHullMesh(sono::WorldRef World, const FKConvexElem& Hull)
{
	std::vector<SonoVector3F> Vertices;
	for (const FVector& Vertex : Hull.VertexData)
	{
		Vertices.push_back(ToVertex(Vertex));
	}
	const TArray<int32> HullIndices = Hull.IndexData.Num() > 0 ? Hull.IndexData : Hull.GetChaosConvexIndices();
	std::vector<uint32_t> Indices(HullIndices.GetData(), HullIndices.GetData() + HullIndices.Num());
	sono::wind_outwards(Vertices, Indices);
	return World.create_mesh(MakeMeshDef(Vertices, Indices));
}

/**
 * Returns a null mesh if every triangle is excluded.
 * Chaos uses the library's winding order, which is opposite to that of render meshes.
 */
static sono::Result<sono::Mesh> CreateTriangleMesh(sono::WorldRef World, const Chaos::FTriangleMeshImplicitObject& Mesh, const std::vector<SonoMaterial>& SlotMaterials)
{
	std::vector<SonoVector3F> Vertices(Mesh.Particles().Size());
	for (size_t Index = 0; Index < Vertices.size(); ++Index)
	{
		Vertices[Index] = ToVertex(Mesh.Particles().GetX(static_cast<int32>(Index)));
	}
	std::vector<SonoMaterial> Materials;
	std::vector<uint16_t> MaterialIndexBySlot;
	for (const SonoMaterial& Material : SlotMaterials)
	{
		MaterialIndexBySlot.push_back(static_cast<uint16>(Materials.size()));
		if (Material.id != ExcludedMaterial.id)
		{
			Materials.push_back(Material);
		}
	}

	std::vector<uint32_t> Indices;
	std::vector<uint16_t> TriangleMaterials;
	const auto AppendTriangles = [&](const auto& Triangles)
	{
		Indices.reserve(3 * static_cast<size_t>(Triangles.Num()));
		for (int32 Index = 0; Index < Triangles.Num(); ++Index)
		{
			if (!SlotMaterials.empty())
			{
				const size_t StoredSlot = Mesh.GetMaterialIndex(static_cast<uint32>(Index));
				const size_t Slot = StoredSlot < SlotMaterials.size() ? StoredSlot : 0;
				if (SlotMaterials[Slot].id == ExcludedMaterial.id)
				{
					continue;
				}
				TriangleMaterials.push_back(MaterialIndexBySlot[Slot]);
			}
			const auto& Triangle = Triangles[Index];
			Indices.insert(Indices.end(), {static_cast<uint32>(Triangle[0]), static_cast<uint32>(Triangle[1]), static_cast<uint32>(Triangle[2])});
		}
	};
	const Chaos::FTrimeshIndexBuffer& Elements = Mesh.Elements();
	Elements.RequiresLargeIndices() ? AppendTriangles(Elements.GetLargeIndexBuffer()) : AppendTriangles(Elements.GetSmallIndexBuffer());
	if (Indices.empty())
	{
		return {SONO_OK, sono::Mesh()};
	}

	SonoMeshDef Def = MakeMeshDef(Vertices, Indices);
	Def.triangle_materials = TriangleMaterials.empty() ? nullptr : TriangleMaterials.data();
	Def.materials = Materials.data();
	Def.material_count = static_cast<uint32>(Materials.size());
	return World.create_mesh(Def);
}

/** The grid spacing is 1, since the field's own may be negative. A cell with an invalid index gets the last material. */
static sono::Result<sono::Mesh> CreateHeightfieldMesh(sono::WorldRef World, const Chaos::FHeightField& Field, const std::vector<SonoMaterial>& Materials)
{
	const int32 ColumnCount = Field.GetNumCols();
	const int32 RowCount = Field.GetNumRows();
	const size_t LastSlot = Materials.empty() ? 0 : Materials.size() - 1;
	std::vector<float> Heights;
	std::vector<uint8_t> Cells;
	for (int32 Row = 0; Row < RowCount; ++Row)
	{
		for (int32 Column = 0; Column < ColumnCount; ++Column)
		{
			Heights.push_back(static_cast<float>(Field.GetPointScaled(Row * ColumnCount + Column).Z));
			if (Row + 1 < RowCount && Column + 1 < ColumnCount)
			{
				const size_t Slot = std::min<size_t>(Field.GetMaterialIndex(Column, Row), LastSlot);
				Cells.push_back(static_cast<uint8>(Field.IsHole(Column, Row) ? SONO_HOLE : Slot));
			}
		}
	}
	SonoHeightfieldDef Def = sono_heightfield_def();
	Def.columns = static_cast<uint32>(ColumnCount);
	Def.rows = static_cast<uint32>(RowCount);
	Def.heights = Heights.data();
	Def.cells = Cells.data();
	Def.materials = Materials.data();
	Def.material_count = static_cast<uint32>(Materials.size());
	return World.create_heightfield(Def);
}
}

sono::Body FSonotraceShapeConverter::ConvertBody(const UPrimitiveComponent& Component, const FSonotraceCollisionBody& Body)
{
	using namespace Sonotrace::Shapes;
	FConversion Conversion{Component, MakeGeometryDef(Component), {}, {}};
	std::vector<SonoMaterial>& Materials = Conversion.Materials;
	for (const FSonotraceMaterialSelection& Selection : Body.Materials)
	{
		Materials.push_back(Selection.IsExcluded() ? ExcludedMaterial : MaterialCache.FindOrCreate(Selection));
	}
	// With one material for all faces, every component that uses the asset can share one mesh.
	if (std::all_of(Materials.begin(), Materials.end(), [&Materials](SonoMaterial Material) { return Material.id == Materials[0].id; }))
	{
		Conversion.Def.material = Materials[0];
		Materials.clear();
	}
	switch (Body.ShapeType)
	{
	case ESonotraceShapeType::Simple:
		AddSimpleShapes(Conversion, *Body.Setup);
		break;
	case ESonotraceShapeType::Triangles:
		AddTriangleMeshes(Conversion, *Body.Setup);
		break;
	case ESonotraceShapeType::Heightfield:
		AddHeightfield(Conversion, *Cast<ULandscapeHeightfieldCollisionComponent>(&Component), *Body.Heightfield);
		break;
	}
	return sono::Body(World, MoveTemp(Conversion.Parts));
}

void FSonotraceShapeConverter::AddSimpleShapes(FConversion& Conversion, const UBodySetup& Setup)
{
	using namespace Sonotrace::Shapes;
	SonoGeometryDef Def = Conversion.Def;
	const auto MakePart = [&Def](const auto& Element, SonoShape Shape)
	{
		Def.shape = Shape;
		return sono::Part{Def, nullptr, Sonotrace::ToNative(Element.GetTransform())};
	};
	for (const FKBoxElem& Box : Setup.AggGeom.BoxElems)
	{
		Def.size = ToVertex(Box);
		Conversion.Parts.push_back(MakePart(Box, SONO_SHAPE_BOX));
	}
	for (const FKSphereElem& Sphere : Setup.AggGeom.SphereElems)
	{
		Def.radius = Sphere.Radius;
		Conversion.Parts.push_back(MakePart(Sphere, SONO_SHAPE_SPHERE));
	}
	for (const FKSphylElem& Capsule : Setup.AggGeom.SphylElems)
	{
		Def.radius = Capsule.Radius;
		Def.height = Capsule.Length + 2 * Capsule.Radius;
		Conversion.Parts.push_back(MakePart(Capsule, SONO_SHAPE_CAPSULE));
	}
	for (int32 Index = 0; Index < Setup.AggGeom.ConvexElems.Num(); ++Index)
	{
		const FKConvexElem& Hull = Setup.AggGeom.ConvexElems[Index];
		const sono::MeshCache::Key Key = MakeMeshKey(Setup, Setup.BodySetupGuid, ESonotraceShapeType::Simple, Index, {});
		AddMeshPart(Conversion, MakePart(Hull, SONO_SHAPE_MESH), MeshCache.find_or_make(Key, [&] { return CreateHullMesh(World, Hull); }));
	}
}

void FSonotraceShapeConverter::AddTriangleMeshes(FConversion& Conversion, const UBodySetup& Setup)
{
	using namespace Sonotrace::Shapes;
	const sono::Part Part{Conversion.Def, nullptr, sono::identity_matrix};
	for (int32 Index = 0; Index < Setup.TriMeshGeometries.Num(); ++Index)
	{
		if (const Chaos::FTriangleMeshImplicitObject* Mesh = Setup.TriMeshGeometries[Index].GetReference())
		{
			const sono::MeshCache::Key Key = MakeMeshKey(Setup, Setup.BodySetupGuid, ESonotraceShapeType::Triangles, Index, Conversion.Materials);
			AddMeshPart(Conversion, Part, MeshCache.find_or_make(Key, [&] { return CreateTriangleMesh(World, *Mesh, Conversion.Materials); }));
		}
	}
}

void FSonotraceShapeConverter::AddHeightfield(FConversion& Conversion, const ULandscapeHeightfieldCollisionComponent& Landscape, const Chaos::FHeightField& Field)
{
	using namespace Sonotrace::Shapes;
	sono::Part Part{Conversion.Def, nullptr, sono::identity_matrix};
	// The point in row 1 and column 1 is one cell from the origin on both axes.
	const Chaos::FVec3 CellSize = Field.GetPointScaled(Field.GetNumCols() + 1);
	Part.in_body.x_axis.x = CellSize.X;
	Part.in_body.y_axis.y = CellSize.Y;
	const sono::MeshCache::Key Key = MakeMeshKey(Landscape, Landscape.HeightfieldGuid, ESonotraceShapeType::Heightfield, 0, Conversion.Materials);
	AddMeshPart(Conversion, Part, MeshCache.find_or_make(Key, [&] { return CreateHeightfieldMesh(World, Field, Conversion.Materials); }));
}

void FSonotraceShapeConverter::AddMeshPart(FConversion& Conversion, sono::Part Part, sono::Result<sono::SharedMesh> Mesh)
{
	Part.mesh = Sonotrace::GetCheckedValue(MoveTemp(Mesh), &Conversion.Component);
	if (Part.mesh && *Part.mesh)
	{
		Conversion.Parts.push_back(MoveTemp(Part));
	}
}
