/* What this process holds, as Linux and glibc tell it. */
#ifndef SONO_TEST_PROCESS_H
#define SONO_TEST_PROCESS_H

#include <dirent.h>
#include <malloc.h>

static inline int count_threads(void) {
    DIR *folder = opendir("/proc/self/task");
    int entries = 0;
    while (readdir(folder)) entries++;
    closedir(folder);
    return entries - 2;
}

static inline long heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (long)(heap.uordblks + heap.hblkhd);
}

#endif
