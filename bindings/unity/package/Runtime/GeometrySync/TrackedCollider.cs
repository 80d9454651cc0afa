using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>One collider or render mesh, and the native geometry that mirrors it.</summary>
    internal sealed class TrackedCollider
    {
        public readonly GeometrySource Source;
        public readonly ulong UserId;

        // Membership of the polling and import queues.
        public bool IsRemoved, IsQueued, IsMovable, IsMoving, IsNearby;
        public int LastMovedFrame, LastNearbyQuery;

        private readonly ImportContext context;
        private SonoGeometry geometry;
        /// <summary>The previous geometry of an edited terrain, which occludes until the new one is built.</summary>
        private SonoGeometry replacedGeometry;
        private ColliderShape currentShape;
        private MeshCache.Entry mesh;
        private ExclusionReason classification;
        private Object classifiedAsset;
        private Vector3 classifiedCentre;
        private int settingsVersion, rendererIndexVersion, layer;
        private bool isClassified, isThinSurface, isDynamic, needsRebuild, isGeometryEnabled, hasLoggedError;

        public TrackedCollider(ImportContext context, Component component, ulong userId)
        {
            this.context = context;
            Source = new GeometrySource(component);
            UserId = userId;
        }

        public ulong OwnerId { get; private set; }
        public ref readonly ColliderShape Shape => ref currentShape;
        public MaterialSelection[] Materials { get; private set; }
        public ExclusionReason Exclusion { get; private set; } = ExclusionReason.Pending;
        public bool IsActive => Exclusion == ExclusionReason.None;

        /// <summary>The next poll classifies the source and selects its materials again.</summary>
        public void InvalidateClassification() => isClassified = false;

        /// <summary>The next poll reads the mesh again.</summary>
        public void InvalidateMesh()
        {
            context.Meshes.Invalidate(mesh);
            needsRebuild = true;
        }

        /// <summary>An inexpensive test for a change of the enabled state or of the classification. It ignores movement.</summary>
        public bool CheckStateChanged()
        {
            bool isEnabled = Source.IsEnabled;
            if (isEnabled == (Exclusion == ExclusionReason.Disabled)) return true;
            if (!isEnabled) return false;
            GeometryClassifier classifier = context.Classifier;
            if (settingsVersion != classifier.SettingsVersion) return true;
            if (Exclusion != ExclusionReason.Invisible || rendererIndexVersion == classifier.Renderers.Version) return false;
            // The visual mesh can arrive after the collider, in another scene or prefab.
            rendererIndexVersion = classifier.Renderers.Version;
            if (!classifier.HasIndexedRendererAt(Source.Collider, classifiedCentre)) return false;
            InvalidateClassification();
            return true;
        }

        /// <summary>Updates the native geometry. Returns true if existing geometry moved or changed shape.</summary>
        public bool Poll()
        {
            try
            {
                bool hasMoved = UpdateGeometry();
                hasLoggedError = false;
                return hasMoved;
            }
            catch (SonoException error)
            {
                if (!hasLoggedError) Log.Error($"this does not block sound: {error.Message}", Source.Component);
                hasLoggedError = true;
                DestroyGeometry();
                Exclusion = ExclusionReason.ImportFailed;
                return false;
            }
        }

        public void DestroyGeometry()
        {
            DestroyReplacedGeometry();
            if (!geometry.IsNull) geometry.Dispose();
            context.Meshes.Release(mesh);
            geometry = default;
            mesh = null;
            isGeometryEnabled = false;
            needsRebuild = true;
        }

        private bool UpdateGeometry()
        {
            GeometryClassifier classifier = context.Classifier;
            if (settingsVersion != classifier.SettingsVersion) InvalidateClassification();
            settingsVersion = classifier.SettingsVersion;
            if (isClassified && classification != ExclusionReason.None)
                return Exclude(Source.IsEnabled ? classification : ExclusionReason.Disabled);
            ExclusionReason filterResult = classifier.ApplyFilters(Source, out ColliderShape shape);
            if (filterResult != ExclusionReason.None) return Exclude(filterResult);
            if (!isClassified || shape.Asset != classifiedAsset) Classify(shape);
            if (classification != ExclusionReason.None) return Exclude(classification);

            bool wasActive = IsActive, hasNewMesh = !shape.HasSameMeshAs(Shape), isRebuilt = needsRebuild || hasNewMesh;
            bool hasMoved = !geometry.IsNull && !shape.Matrix.Equals(currentShape.Matrix);
            int currentLayer = Source.GameObject.layer;
            if (isRebuilt) CreateGeometry(shape, currentLayer);
            currentShape = shape;
            if (geometry.IsNull) return Exclude(ExclusionReason.ImportFailed);
            if (isRebuilt || hasMoved) geometry.SetMatrix(shape.Matrix.ToSono());
            if (currentLayer != layer) geometry.SetLayers(1u << (layer = currentLayer));
            if (!replacedGeometry.IsNull && (hasMoved || mesh.Mesh.IsBuilt())) DestroyReplacedGeometry();
            SetGeometryEnabled(true);
            Exclusion = ExclusionReason.None;
            return wasActive && (hasMoved || hasNewMesh || !replacedGeometry.IsNull);
        }

        private bool Exclude(ExclusionReason reason)
        {
            Exclusion = reason;
            SetGeometryEnabled(false);
            return false;
        }

        private void Classify(in ColliderShape shape)
        {
            SonotraceGeometry component = SonotraceGeometry.FindOverride(Source.Transform);
            classification = context.Classifier.Classify(Source, shape, component, out MaterialSelection[] materials);
            classifiedAsset = shape.Asset;
            isClassified = true;
            if (classification == ExclusionReason.Invisible)
            {
                classifiedCentre = shape.GetCentre();
                rendererIndexVersion = context.Classifier.Renderers.Version;
            }
            if (classification != ExclusionReason.None) return;

            Rigidbody dynamicBody = BodyOwner.FindDynamicBody(Source.Component);
            var properties = (BodyOwner.GetOwnerId(Source.Component, component, dynamicBody), component != null && component.sheets, dynamicBody != null);
            needsRebuild |= !MaterialSelection.AreEquivalent(materials, Materials) || properties != (OwnerId, isThinSurface, isDynamic);
            (OwnerId, isThinSurface, isDynamic) = properties;
            Materials = materials;
        }

        private void CreateGeometry(in ColliderShape shape, int currentLayer)
        {
            // Acquired before the old mesh is released, in case they are the same.
            MeshCache.Entry newMesh = shape.Kind == SonoShape.Mesh ? context.Meshes.Acquire(shape, Materials) : null;
            bool isImportFailed = newMesh != null && newMesh.Mesh.IsNull;
            SonoGeometry retainedGeometry = default;
            if (isGeometryEnabled && !isImportFailed && shape.Asset is TerrainData)
            {
                ref SonoGeometry builtGeometry = ref replacedGeometry.IsNull ? ref geometry : ref replacedGeometry;
                retainedGeometry = builtGeometry;
                builtGeometry = default;
            }
            DestroyGeometry();
            replacedGeometry = retainedGeometry;
            mesh = newMesh;
            needsRebuild = false;
            if (isImportFailed) return;

            SonoGeometryDef def = SonoGeometryDef.Default;
            def.Shape = shape.Kind;
            def.Mesh = newMesh?.Mesh ?? default;
            def.Radius = 1;
            def.Height = shape.Length;
            def.Material = Materials.Length == 1 ? context.Materials.GetOrCreate(Materials[0]) : default;
            def.Layers = 1u << (layer = currentLayer);
            def.Owner = OwnerId;
            def.UserId = UserId;
            def.Sheets = isThinSurface;
            def.Loose = isDynamic;
            geometry = context.World.CreateGeometry(def);
            isGeometryEnabled = true;
        }

        private void SetGeometryEnabled(bool isEnabled)
        {
            if (geometry.IsNull || isEnabled == isGeometryEnabled) return;
            DestroyReplacedGeometry();
            geometry.SetEnabled(isGeometryEnabled = isEnabled);
        }

        private void DestroyReplacedGeometry()
        {
            if (!replacedGeometry.IsNull) replacedGeometry.Dispose();
            replacedGeometry = default;
        }
    }
}
