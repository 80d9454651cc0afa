#pragma once

#include "CoreMinimal.h"

#if WITH_EDITOR
/** The Sonotrace section of the editor's Tools menu, and the Message Log listing that its commands write to. */
class FSonotraceEditorMenu
{
public:
	FSonotraceEditorMenu();
	~FSonotraceEditorMenu();
	UE_NONCOPYABLE(FSonotraceEditorMenu);

private:
	void RegisterMenuEntries();
};
#endif
