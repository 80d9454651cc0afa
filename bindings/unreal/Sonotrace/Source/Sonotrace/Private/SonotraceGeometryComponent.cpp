#include "SonotraceGeometryComponent.h"

#include "SonotraceSubsystem.h"

void USonotraceGeometryComponent::BeginPlay()
{
	Super::BeginPlay();
	ApplyChanges();
}

void USonotraceGeometryComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	ApplyChanges();
	Super::EndPlay(EndPlayReason);
}

void USonotraceGeometryComponent::ApplyChanges()
{
	if (USonotraceSubsystem* Subsystem = USonotraceSubsystem::Of(*this))
	{
		Subsystem->RefreshActor(GetOwner());
	}
}
