/* A host with real FMOD Studio. Its arguments are a one-shot event's path and the banks to load.
 * It reads our values back from a live system, then renders the event offline, in the open and behind a wall.
 * With -DCHECK_RESTARTS=1 it instead checks that a restarted instance gets its values again. */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <string.h>
#include <time.h>

#include "fmod_api.h"
#include "scene.h"

#ifndef CHECK_RESTARTS
#define CHECK_RESTARTS 0
#endif

/* Not in the mock. */
int FMOD_System_SetCallback(void *core, int (*callback)(void *, unsigned, void *, void *, void *), unsigned mask);
int FMOD_System_SetSoftwareFormat(void *core, int rate, int speakers, int raw_speakers);
int FMOD_Studio_EventDescription_LoadSampleData(void *event);
int FMOD_Studio_System_FlushSampleLoading(void *system);

enum { OUTPUT_WAV_OFFLINE = 5, STEREO = 3, ERROR_CALLBACK = 0x80, ALLOW_MISSING_PLUGINS = 2, LOAD_FROM_UPDATE = 16 };
enum { ALLOW_FADE_OUT = 0 };
enum { RATE = 48000, CHANNELS = 2, BLOCKS = 48, FIRST_SAMPLES = RATE / 100 };

static char **arguments;
static _Atomic int errors;

static int count_error(void *core, unsigned type, void *info, void *unused, void *user) {
    (void)core, (void)type, (void)unused, (void)user;
    const struct { int result, kind; void *handle; const char *function, *arguments; } *error = info;
    fprintf(stderr, "FMOD error %d in %s(%s)\n", error->result, error->function, error->arguments);
    errors++;
    return 0;
}

typedef struct { void *system, *core, *event; SonoWorld world; SonoGeometry wall; } Game;

/* With a `wav`, FMOD renders to it, a block each update. */
static Game open_game(char *wav) {
    Game game = {0};
    game.system = create_any_system();
    OK(FMOD_Studio_System_GetCoreSystem(game.system, &game.core));
    OK(FMOD_System_SetOutput(game.core, wav ? OUTPUT_WAV_OFFLINE : FMOD_OUTPUT_NONE));
    OK(FMOD_System_SetSoftwareFormat(game.core, RATE, STEREO, 0));
    OK(FMOD_Studio_System_Initialize(game.system, 64, ALLOW_MISSING_PLUGINS | (wav ? FMOD_SYNCHRONOUS_UPDATE | LOAD_FROM_UPDATE : 0), wav ? 3 : 0, wav));
    OK(FMOD_System_SetCallback(game.core, count_error, ERROR_CALLBACK));
    game.world = create_world_with_wall(&game.wall);
    SonoFmodDef def = sono_fmod_def();
    def.studio_system = game.system;
    def.write_in_commit = wav != NULL;
    OK(sono_fmod_attach(game.world, &def));
    OK(sono_world_settle(game.world, TIMEOUT_MS));

    void *bank;
    for (char **path = arguments + 2; *path; path++) OK(FMOD_Studio_System_LoadBankFile(game.system, *path, 0, &bank));
    OK(FMOD_Studio_System_GetEvent(game.system, arguments[1], &game.event));
    OK(FMOD_Studio_EventDescription_LoadSampleData(game.event));
    OK(FMOD_Studio_System_FlushSampleLoading(game.system));
    return game;
}

static void close_game(Game game) {
    OK(sono_fmod_detach(game.world));
    OK(FMOD_Studio_System_Release(game.system));
    OK(sono_world_destroy(game.world));
}

static void *create(Game game) {
    void *instance;
    FmodAttributes behind_wall = {{0, 0, 4}, {0, 0, 0}, {0, 0, 1}, {0, 1, 0}};
    OK(FMOD_Studio_EventDescription_CreateInstance(game.event, &instance));
    OK(FMOD_Studio_EventInstance_Set3DAttributes(instance, &behind_wall));
    return instance;
}

static void *play(void *instance) {
    OK(FMOD_Studio_EventInstance_Start(instance));
    OK(FMOD_Studio_EventInstance_Release(instance));
    return instance;
}

static void frame(Game game) {
    OK(sono_world_commit(game.world, FRAME));
    OK(FMOD_Studio_System_Update(game.system));
}

static float occlusion(void *instance) {
    float value;
    OK(FMOD_Studio_EventInstance_GetParameterByName(instance, "Occlusion", &value, NULL));
    return value;
}

static void read_back(void) {
    Game game = open_game(NULL);
    SonoEmitterDef emitter_def = sono_emitter_def();
    emitter_def.position.z = 4;
    SonoEmitter emitter;
    OK(sono_emitter_create(game.world, &emitter_def, &emitter));
    void *bound = create(game), *found = play(create(game));
    EXPECT(sono_emitter_bind_event(emitter, game.event) == SONO_ERROR_FMOD);
    OK(sono_emitter_bind_event(emitter, bound));
    EXPECT(occlusion(bound) == 1 && occlusion(found) == 0);
    play(bound);
    frame(game);
    EXPECT(occlusion(found) == 1);

    /* These values come from the background thread. */
    OK(sono_geometry_destroy(game.wall));
    OK(sono_world_settle(game.world, TIMEOUT_MS));
    EXPECT(occlusion(bound) == 0 && occlusion(found) == 0);

    OK(FMOD_Studio_EventInstance_Stop(found, 1));
    SonoStats stats = {.emitters = 2};
    for (int frames = 0; stats.emitters == 2; frames++) {
        EXPECT(frames < 1000);
        frame(game);
        nanosleep(&(struct timespec){0, 10000000}, NULL);
        OK(sono_world_get_stats(game.world, &stats));
    }
    close_game(game);
}

static int get_playback_state(void *instance) {
    int state;
    OK(FMOD_Studio_EventInstance_GetPlaybackState(instance, &state));
    return state;
}

/* Runs Studio updates, with no commit, until the instance has started. */
static void wait_until_started(Game game, void *instance) {
    for (int update_count = 0; get_playback_state(instance) == FMOD_STARTING; update_count++) {
        EXPECT(update_count < 100000);
        OK(FMOD_Studio_System_FlushCommands(game.system));
    }
    EXPECT(get_playback_state(instance) == FMOD_PLAYING);
}

/* FMOD for Unreal restarts an instance this way: it sets each parameter to its cached default. */
static void restart_with_defaults(void *instance) {
    OK(FMOD_Studio_EventInstance_Stop(instance, ALLOW_FADE_OUT));
    OK(FMOD_Studio_EventInstance_SetParameterByName(instance, "Occlusion", 0, 0));
    OK(FMOD_Studio_EventInstance_Start(instance));
    EXPECT(occlusion(instance) == 0);
}

static void check_restarts(void) {
    Game game = open_game(NULL);
    void *instance = create(game);
    OK(FMOD_Studio_EventInstance_Start(instance));
    OK(sono_world_commit(game.world, FRAME));
    EXPECT(occlusion(instance) == 1);
    for (int repetition = 0; repetition < 3; repetition++) {
        /* The instance is starting at two consecutive commits. */
        restart_with_defaults(instance);
        OK(sono_world_commit(game.world, FRAME));
        EXPECT(get_playback_state(instance) == FMOD_STARTING && occlusion(instance) == 1);
        wait_until_started(game, instance);
        OK(sono_world_settle(game.world, TIMEOUT_MS));

        /* It is playing at two consecutive commits. */
        restart_with_defaults(instance);
        wait_until_started(game, instance);
        OK(sono_world_commit(game.world, FRAME));
        EXPECT(occlusion(instance) == 1);

        /* It is playing at one commit and starting at the next. */
        restart_with_defaults(instance);
        OK(sono_world_commit(game.world, FRAME));
        EXPECT(occlusion(instance) == 1);
    }
    close_game(game);
}

typedef struct { double level_db, treble_db; } Sound;
typedef struct { int16_t left[BLOCKS * 1024]; int length, start; } Render;

/* Treble is the second difference, which rises by 12 dB an octave. */
static Sound measure(const Render *render, int length) {
    double level = 1e-9, treble = 1e-9;
    for (int i = render->start; i < render->start + length && i + 2 < render->length; i++) {
        const int16_t *at = render->left + i;
        level += pow(at[0], 2);
        treble += pow(at[0] - 2.0 * at[1] + at[2], 2);
    }
    return (Sound){10 * log10(level), 10 * log10(treble)};
}

typedef enum { IN_THE_OPEN, BEHIND_THE_WALL, OCCLUDED_BY_HAND } Setting;

/* The game plays a one-shot and tells Sonotrace nothing. */
static void render(Setting setting, Render *out) {
    char wav[] = "render.wav";
    Game game = open_game(wav);
    if (setting != BEHIND_THE_WALL) OK(sono_geometry_destroy(game.wall));
    if (setting == OCCLUDED_BY_HAND) OK(sono_fmod_detach(game.world));
    OK(sono_world_settle(game.world, TIMEOUT_MS));
    void *instance = create(game);
    FmodParameter parameter;
    OK(FMOD_Studio_EventDescription_GetParameterDescriptionByName(game.event, "Occlusion", &parameter));
    if (setting == OCCLUDED_BY_HAND) OK(FMOD_Studio_EventInstance_SetParameterByID(instance, parameter.id, 1, 1));
    play(instance);
    for (int block = 0; block < BLOCKS; block++) frame(game);
    close_game(game);

    FILE *file = fopen(wav, "rb");
    EXPECT(file && !fseek(file, 12, SEEK_SET));
    for (struct { char name[4]; uint32_t size; } chunk; fread(&chunk, sizeof chunk, 1, file) && memcmp(chunk.name, "data", 4);)
        fseek(file, chunk.size, SEEK_CUR);
    int16_t pair[CHANNELS];
    while (out->length < (BLOCKS - 4) * 1024 && fread(pair, sizeof pair, 1, file)) out->left[out->length++] = pair[0];
    fclose(file);
    while (out->start < out->length && out->left[out->start] == 0) out->start++;
    EXPECT(out->start < out->length);
}

int main(int count, char **given) {
    EXPECT(count > 2);
    arguments = given;
    if (CHECK_RESTARTS) {
        check_restarts();
        return errors != 0;
    }
    read_back();

    static Render open, hidden, by_hand;
    render(IN_THE_OPEN, &open);
    render(BEHIND_THE_WALL, &hidden);
    render(OCCLUDED_BY_HAND, &by_hand);
    /* From its first sample: it is the very sound that setting the parameter before the start gives. */
    EXPECT(!memcmp(&hidden, &by_hand, sizeof hidden));
    hidden.start = open.start;
    const int lengths[] = {FIRST_SAMPLES, open.length - open.start};
    for (int i = 0; i < 2; i++) {
        Sound before = measure(&open, lengths[i]), after = measure(&hidden, lengths[i]);
        double level = after.level_db - before.level_db, treble = after.treble_db - before.treble_db;
        printf("first %d ms: level %.1f dB, treble %.1f dB\n", lengths[i] * 1000 / RATE, level, treble);
        EXPECT(level < 0 && treble < level);
    }
    EXPECT(errors == 0);
    return 0;
}
