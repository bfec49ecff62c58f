/* makecontext runs once for each stack, only to plant a jump point at its top. Every switch after
 * that is a plain jump, with no system call. */
#include "fiber_stack.h"

#include "pool.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#if RT_BUILTIN_JUMPS
#define SET_JUMP(point) __builtin_setjmp((point)->state)
#define JUMP(point) __builtin_longjmp((point)->state, 1)
#else
#define SET_JUMP(point) _setjmp((point)->state)
#define JUMP(point) _longjmp((point)->state, 1)
#endif

enum {
  MAX_STACKS = 32,
  STACK_BYTES = 8 * 1024 * 1024,
  /* The rest is for the interpreter, which counts calls and not bytes. */
  COMPILED_CODE_BYTES = 2 * 1024 * 1024,
  MOVER_STACK_BYTES = 256 * 1024,
  /* Up to this, speed matters more than memory. */
  MOST_BYTES_IN_FULL_IMAGES = 512 * 1024,
  GUARD_BYTES = 64 * 1024,
};

typedef struct RtSharedStack {
  RtJumpPoint start;
  uint64_t *top;
  RtCoroutine *occupant; /* the one whose frames are in place, if any */
  size_t users;
  const RtStackImage *model; /* for compact images, once there are many */
} SharedStack;

static struct {
  SharedStack all[MAX_STACKS];
  size_t count;
  size_t turn;
  size_t words_away; /* that all images stand for */
} stacks;

/* Frames cannot be copied over the ones that are running, so that is done from a stack apart. */
static struct {
  SharedStack stack;
  RtCoroutine *arriving;
} mover;

static struct {
  RtJumpPoint creator;
  RtJumpPoint *start;
  void (*entry)(void);
} planting;

/* A built-in jump must not be in the function that set its point. */
__attribute__((noinline)) _Noreturn static void jump_to(RtJumpPoint *point) {
  JUMP(point);
}

/* The outermost frame of a stack. It never changes, so it can be jumped to again and again. */
static void plant_start(void) {
  void (*volatile entry)(void) = planting.entry;
  if (SET_JUMP(planting.start) == 0) jump_to(&planting.creator);
  entry();
  abort();
}

__attribute__((noinline)) static void enter_context(char *memory, size_t size) {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = memory, .ss_size = size};
  context.uc_link = NULL;
  makecontext(&context, plant_start, 0);
  setcontext(&context);
  abort();
}

static bool create_stack(SharedStack *stack, size_t size, void (*entry)(void)) {
  char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED) return false;
  mprotect(memory, GUARD_BYTES, PROT_NONE);
  madvise(memory, size, MADV_NOHUGEPAGE);
  stack->top = (uint64_t *)(memory + size);
  planting.start = &stack->start;
  planting.entry = entry;
  if (SET_JUMP(&planting.creator) == 0) enter_context(memory, size);
  return true;
}

static void evict(RtCoroutine *coroutine) {
  SharedStack *stack = coroutine->stack;
  bool compact = stacks.words_away * sizeof(uint64_t) > MOST_BYTES_IN_FULL_IMAGES;
  if (compact && !stack->model)
    stack->model = rt_stack_image_take(coroutine->lowest_used, stack->top, NULL);
  coroutine->image =
      rt_stack_image_take(coroutine->lowest_used, stack->top, compact ? stack->model : NULL);
  stacks.words_away += coroutine->image->word_count;
}

static void drop_image(RtCoroutine *coroutine) {
  if (!coroutine->image) return;
  stacks.words_away -= coroutine->image->word_count;
  rt_pool_free(coroutine->image);
  coroutine->image = NULL;
}

static void move_in(void) {
  RtCoroutine *arriving = mover.arriving;
  SharedStack *stack = arriving->stack;
  if (stack->occupant) evict(stack->occupant);
  /* A new coroutine starts on the model, so that the words it never writes match too. */
  const RtStackImage *image = arriving->image ? arriving->image : stack->model;
  if (image) rt_stack_image_restore(image, stack->top - image->word_count);
  drop_image(arriving);
  stack->occupant = arriving;
  jump_to(&arriving->resume_point);
}

static SharedStack *choose_stack(void (*entry)(void)) {
  for (size_t index = 0; index < stacks.count; index++)
    if (stacks.all[index].users == 0) return &stacks.all[index];
  if (stacks.count < MAX_STACKS && create_stack(&stacks.all[stacks.count], STACK_BYTES, entry))
    return &stacks.all[stacks.count++];
  return stacks.count > 0 ? &stacks.all[stacks.turn++ % stacks.count] : NULL;
}

bool rt_coroutine_open(RtCoroutine *coroutine, void (*entry)(void)) {
  if (!mover.stack.top && !create_stack(&mover.stack, MOVER_STACK_BYTES, move_in)) return false;
  SharedStack *stack = choose_stack(entry);
  if (!stack) return false;
  stack->users++;
  *coroutine = (RtCoroutine){.resume_point = stack->start, .stack = stack};
  return true;
}

void rt_coroutine_close(RtCoroutine *coroutine) {
  SharedStack *stack = coroutine->stack;
  if (stack->occupant == coroutine) stack->occupant = NULL;
  stack->users--;
  drop_image(coroutine);
}

RT_INLINE RtJumpPoint *route_to(RtCoroutine *to) {
  if (RT_LIKELY(!to->stack || to->stack->occupant == to)) return &to->resume_point;
  mover.arriving = to;
  return &mover.stack.start;
}

void rt_coroutine_leave(RtCoroutine *to) {
  jump_to(route_to(to));
}

/* Its own frame lies below all that its caller must keep. */
__attribute__((noinline)) _Noreturn static void suspend(RtCoroutine *from, RtCoroutine *to) {
  from->lowest_used = __builtin_frame_address(0);
  JUMP(route_to(to));
}

mrb_value rt_coroutine_switch(RtCoroutine *from, RtCoroutine *to, mrb_value (*receive)(void)) {
  if (SET_JUMP(&from->resume_point) == 0) suspend(from, to);
  return receive();
}

uintptr_t rt_coroutine_limit(const RtCoroutine *coroutine) {
  return (uintptr_t)coroutine->stack->top - COMPILED_CODE_BYTES;
}

ptrdiff_t rt_coroutine_inspect(const RtCoroutine *coroutine) {
  static uint64_t *words;
  if (!coroutine->image) return 0;
  rt_pool_free(words);
  words = rt_pool_alloc(coroutine->image->word_count * sizeof *words);
  rt_stack_image_restore(coroutine->image, words);
  return (ptrdiff_t)((uintptr_t)words - (uintptr_t)coroutine->lowest_used);
}
