/* As Unreal does: the DLL is loaded by hand, and really is freed, right after a world is destroyed in mid-trace. */
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#include "sonotrace.h"

#define EXPECT(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))
#define CALL(function) ((__typeof__(&function))(void (*)(void))GetProcAddress(library, #function))

int main(void) {
    for (int round = 0; round < 20; round++) {
        HMODULE library = LoadLibraryA("sonotrace.dll");
        EXPECT(library);
        SonoWorldDef def = CALL(sono_world_def)();
        SonoListenerDef listener_def = CALL(sono_listener_def)();
        SonoGeometryDef room_def = CALL(sono_geometry_def)();
        def.threads = 2;
        room_def.shape = SONO_SHAPE_BOX;
        SonoWorld world;
        SonoListener listener;
        SonoGeometry room;
        EXPECT(CALL(sono_world_create)(&def, &world) == SONO_OK);
        EXPECT(CALL(sono_listener_create)(world, &listener_def, &listener) == SONO_OK);
        EXPECT(CALL(sono_geometry_create)(world, &room_def, &room) == SONO_OK);
        EXPECT(CALL(sono_world_commit)(world, 0.1f) == SONO_OK);
        Sleep((DWORD)round % 3);
        EXPECT(CALL(sono_world_destroy)(world) == SONO_OK);
        EXPECT(CALL(sono_world_destroy)(world) == SONO_ERROR_INVALID_HANDLE);
        EXPECT(FreeLibrary(library) && !GetModuleHandleA("sonotrace.dll"));
    }
    /* A thread that was left behind would now run into unmapped code. */
    Sleep(100);
    return 0;
}
