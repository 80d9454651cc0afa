using UnrealBuildTool;

public class Sonotrace : ModuleRules
{
	public Sonotrace(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "DeveloperSettings", "Engine", "SonotraceLibrary" });
		PrivateDependencyModuleNames.AddRange(new[] { "Chaos", "ChaosCore", "FMODStudio", "Landscape", "Niagara", "PhysicsCore", "Projects", "Slate", "SlateCore" });
		if (Target.bBuildEditor)
		{
			PrivateDependencyModuleNames.AddRange(new[] { "MessageLog", "ToolMenus", "UnrealEd" });
		}
	}
}
