/* Linked into a checking build. It sets the sanitizers up for the sandbox, where they may have no /proc, and it finds
 * leaks, as LeakSanitizer cannot while a program is traced. It is compiled as C or as C++, without sanitizers, and
 * calls few functions by name, because a student may define one of the same name. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#include <unwind.h>

#ifdef __cplusplus
extern "C" {
#endif

int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t), void (*)(const volatile void *));
int __sanitizer_get_ownership(const volatile void *);
size_t __sanitizer_get_allocated_size(const volatile void *);
void __sanitizer_set_report_fd(void *);
void __sanitizer_start_switch_fiber(void **, const void *, size_t);
void __sanitizer_finish_switch_fiber(void *, const void **, size_t *);
void __sanitizer_symbolize_pc(void *, const char *, char *, size_t);
size_t __asan_get_alloc_stack(void *, void **, size_t, int *);
void *__asan_get_current_fake_stack(void);
void *__asan_addr_is_in_fake_stack(void *, void *, void **, void **);
int __real_main(int, char **, char **);
void __real_exit(int) __attribute__((noreturn));
void __real__exit(int) __attribute__((noreturn));

#define FRAME "judge-frame %l %s"
#define COMMON "stack_trace_format='" FRAME "':print_summary=0:color=never:allow_addr2line=1:halt_on_error=0"

const char *__asan_default_options(void) {
    return COMMON ":detect_leaks=0:print_legend=0:handle_abort=1:handle_sigill=1:detect_odr_violation=0"
                  ":allocator_may_return_null=1:quarantine_size_mb=64:verify_asan_link_order=0"
                  ":detect_stack_use_after_return=1:min_uar_stack_size_log=16:max_uar_stack_size_log=16";
}

const char *__ubsan_default_options(void) { return COMMON ":print_stacktrace=1"; }

enum { DEEPEST = 24, MOST_LEAKS_SHOWN = 8, MOST_KEYS = 128 };

typedef struct {
    void *frames[DEEPEST];
    size_t depth;
} Trace;

/* The program may close its standard error. */
static int channel = 2;
static pid_t first_process;
static uintptr_t stack_top;
/* Where the stack ends, if the program exits while its functions are still running. */
static uintptr_t live_stack;
static Trace last_throw;

static void print_trace(const Trace *trace) {
    for (size_t index = 0; index < trace->depth; index++) {
        char line[1024];
        __sanitizer_symbolize_pc(trace->frames[index], FRAME, line, sizeof line);
        dprintf(channel, "%s\n", line);
    }
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *into) {
    Trace *trace = (Trace *)into;
    trace->frames[trace->depth++] = (void *)_Unwind_GetIP(context);
    return trace->depth < DEEPEST ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* A harness catches what a student's function throws, and the place would be lost. */
__attribute__((weak)) void *__cxa_allocate_exception(size_t size) {
    Trace trace = {{0}, 0};
    _Unwind_Backtrace(add_frame, &trace);
    last_throw = trace;
    return ((void *(*)(size_t))dlsym(RTLD_NEXT, "__cxa_allocate_exception"))(size);
}

/* The addresses that were allocated, freed ones among them. They lie outside all that is searched for pointers. */
static uintptr_t *blocks;
static size_t count, room;
static char is_locked, has_ended;

static void *reserve(size_t bytes) {
    void *memory = mmap(0, bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory != MAP_FAILED) return memory;
    dprintf(channel, "\njudge-check failed\n");
    __real__exit(1);
}

static void sift(size_t parent, size_t end) {
    const uintptr_t value = blocks[parent];
    for (size_t child; (child = 2 * parent + 1) < end; parent = child) {
        child += child + 1 < end && blocks[child + 1] > blocks[child];
        if (blocks[child] <= value) break;
        blocks[parent] = blocks[child];
    }
    blocks[parent] = value;
}

/* Leaves the blocks that are still allocated, each once, in order of address. */
static void compact(void) {
    size_t kept = 0;
    for (size_t index = 0; index < count; index++) {
        if (__sanitizer_get_ownership((void *)blocks[index])) blocks[kept++] = blocks[index];
    }
    for (size_t parent = kept / 2; parent-- > 0;) sift(parent, kept);
    for (size_t end = kept; end-- > 1;) {
        const uintptr_t largest = blocks[0];
        blocks[0] = blocks[end];
        blocks[end] = largest;
        sift(0, end);
    }
    count = 0;
    for (size_t index = 0; index < kept; index++) {
        if (count == 0 || blocks[count - 1] != blocks[index]) blocks[count++] = blocks[index];
    }
}

static void lock(void) {
    while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE)) {
    }
}

static void unlock(void) { __atomic_clear(&is_locked, __ATOMIC_RELEASE); }

static void note_allocation(const volatile void *block, size_t size) {
    (void)size;
    lock();
    if (!has_ended && count == room) {
        compact();
        const size_t wider = 4 * count + (1 << 20);
        uintptr_t *moved = (uintptr_t *)reserve(wider * sizeof *blocks);
        for (size_t index = 0; index < count; index++) moved[index] = blocks[index];
        if (blocks) munmap(blocks, room * sizeof *blocks + 1);
        blocks = moved;
        room = wider;
    }
    if (!has_ended) blocks[count++] = (uintptr_t)block;
    unlock();
}

static void note_release(const volatile void *block) { (void)block; }

static char *is_reached;
/* The blocks that were reached and have yet to be searched. */
static size_t *unsearched, unsearched_count;

static size_t size_of(size_t block) { return __sanitizer_get_allocated_size((void *)blocks[block]); }

/* A pointer into a block, or just past it, keeps it. */
static void reach(uintptr_t address) {
    if (address < blocks[0]) return;
    size_t low = 0, high = count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(blocks[middle] <= address ? &low : &high) = middle;
    }
    if (is_reached[low] || address > blocks[low] + size_of(low)) return;
    is_reached[low] = 1;
    unsearched[unsearched_count++] = low;
}

static void search(uintptr_t start, uintptr_t end) {
    const uintptr_t word = sizeof(void *);
    for (uintptr_t at = (start + word - 1) & ~(word - 1); at + word <= end; at += word) reach(*(uintptr_t *)at);
}

static int search_module(struct dl_phdr_info *module, size_t size, void *unused) {
    (void)size, (void)unused;
    if (memmem(module->dlpi_name, strnlen(module->dlpi_name, 4096), "san.so", 6)) return 0;
    for (int index = 0; index < module->dlpi_phnum; index++) {
        const ElfW(Phdr) *part = module->dlpi_phdr + index;
        uintptr_t start = 0;
        if (part->p_type == PT_LOAD && (part->p_flags & PF_W)) start = module->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_TLS) start = (uintptr_t)module->dlpi_tls_data;
        if (start) search(start, start + part->p_memsz);
    }
    return 0;
}

/* AddressSanitizer moves some local variables to frames of its own, to which the stack points. */
static void search_stack(void) {
    search(live_stack, stack_top);
    for (uintptr_t at = live_stack; at < stack_top; at += sizeof(void *)) {
        void *start, *end;
        if (__asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), *(void **)at, &start, &end)) {
            search((uintptr_t)start, (uintptr_t)end);
        }
    }
}

static void print_leaks(void) {
    size_t lost = 0, bytes = 0, shown = 0;
    uintptr_t seen[MOST_LEAKS_SHOWN];
    for (size_t block = 0; block < count; block++) {
        if (!is_reached[block]) lost++, bytes += size_of(block);
    }
    for (size_t block = 0; block < count && shown < MOST_LEAKS_SHOWN; block++) {
        if (is_reached[block]) continue;
        Trace trace;
        int thread;
        trace.depth = __asan_get_alloc_stack((void *)blocks[block], trace.frames, DEEPEST, &thread);
        uintptr_t hash = 0;
        for (size_t index = 0; index < trace.depth; index++) {
            /* The sanitizer gives the call's address, and expects that of its return. */
            trace.frames[index] = (char *)trace.frames[index] + 1;
            hash = hash * 31 + (uintptr_t)trace.frames[index];
        }
        size_t earlier = 0;
        while (earlier < shown && seen[earlier] != hash) earlier++;
        if (earlier < shown) continue;
        seen[shown++] = hash;
        dprintf(channel, "\njudge-check leak %zu %zu\n", lost, bytes);
        print_trace(&trace);
    }
}

/* The loader keeps a thread's blocks where no search can see them. */
static void reach_blocks_of_loader(void) {
    for (size_t block = 0; block < count; block++) {
        void *frames[2];
        int thread;
        Dl_info caller;
        static void *last_other;
        if (is_reached[block] || __asan_get_alloc_stack((void *)blocks[block], frames, 2, &thread) < 2) continue;
        if (frames[1] == last_other) continue;
        if (dladdr(frames[1], &caller) && memmem(caller.dli_fname, strnlen(caller.dli_fname, 4096), "/ld-", 4)) {
            reach(blocks[block]);
        } else {
            last_other = frames[1];
        }
    }
}

static void search_reached(void) {
    while (unsearched_count > 0) {
        const size_t block = unsearched[--unsearched_count];
        search(blocks[block], blocks[block] + size_of(block));
    }
}

static void find_leaks(void) {
    /* A sanitizer that starts late leaves a message of the loader behind, and this frees it. */
    dlerror(), dlerror();
    compact();
    if (count == 0) return;
    is_reached = (char *)reserve(count);
    unsearched = (size_t *)reserve(count * sizeof *unsearched);
    dl_iterate_phdr(search_module, 0);
    for (pthread_key_t key = 0; key < MOST_KEYS; key++) reach((uintptr_t)pthread_getspecific(key));
    if (live_stack) search_stack();
    search_reached();
    reach_blocks_of_loader();
    search_reached();
    print_leaks();
}

/* It runs after the program's own destructors and exit handlers. */
__attribute__((destructor(101))) static void finish(void) {
    if (has_ended || getpid() != first_process) return;
    lock();
    has_ended = 1;
    unlock();
    if (last_throw.depth > 0) {
        dprintf(channel, "\njudge-check throw\n");
        print_trace(&last_throw);
    }
    find_leaks();
}

__attribute__((constructor(101))) static void start(void) {
    first_process = getpid();
    const int copy = fcntl(2, F_DUPFD_CLOEXEC, 900);
    if (copy >= 0) channel = copy;
    /* The sanitizer gets a copy of its own, because GCC's closes it at the first undefined behaviour. */
    const int lent = fcntl(2, F_DUPFD_CLOEXEC, 900);
    if (lent >= 0) __sanitizer_set_report_fd((void *)(intptr_t)lent);
    /* Without the stack's bounds, it would report overruns that are none after an exception or a longjmp. */
    struct rlimit stack;
    void *fake_stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack_top = (uintptr_t)__environ;
    __sanitizer_start_switch_fiber(&fake_stack, (void *)(stack_top - stack.rlim_cur), stack.rlim_cur);
    __sanitizer_finish_switch_fiber(fake_stack, 0, 0);
    __sanitizer_install_malloc_and_free_hooks(note_allocation, note_release);
    dprintf(channel, "judge-check start\n");
}

/* Once main has returned, its variables are gone, and so is what only they pointed to. */
int __wrap_main(int argc, char **argv, char **environment) { __real_exit(__real_main(argc, argv, environment)); }

__attribute__((noinline)) static void note_exit(int status) {
    const uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    /* Another thread's exit leaves the first one's stack in an unknown state. */
    if (gettid() == first_process) live_stack = here;
    else has_ended = 1;
    if (status != 0) {
        Trace trace = {{0}, 0};
        _Unwind_Backtrace(add_frame, &trace);
        dprintf(channel, "\njudge-check exit\n");
        print_trace(&trace);
    }
}

void __wrap_exit(int status) {
    /* This puts the pointers that are in registers on the stack. */
    __builtin_unwind_init();
    note_exit(status);
    __real_exit(status);
}

void __wrap__exit(int status) {
    __builtin_unwind_init();
    note_exit(status);
    finish();
    __real__exit(status);
}

#ifdef __cplusplus
}
#endif
