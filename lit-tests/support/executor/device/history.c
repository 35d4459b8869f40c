// The last write to each byte outside the stacks, from which races and reads of unwritten memory follow.
//
// Time advances at each synchronization. A write is ordered before another thread's access if a barrier, a warp
// operation of their common warp, or a release and a later acquire lie between the two. Any barrier counts for the
// whole team and any release for every acquire, so a doubt hides a race and never invents one.
//
// Reads are not recorded: the scheduler's two fixed orders put the write first. A suspect read is not yet a fault,
// because optimizers load speculatively; it becomes one when the value is used (uses.py).
#include "device.h"

#include <stdlib.h>
#include <string.h>

enum { PAGE_BYTES = 1024, BUCKETS = 1 << 14 };

typedef struct {
  const void *pc;
  uint32_t time;
  uint16_t thread;
  bool atomic;
  bool agreed; // several threads wrote this same value, so each may rely on it
} Write;

typedef struct Page {
  uintptr_t number;
  struct Page *next;
  Write writes[PAGE_BYTES];
} Page;

static Page *buckets[BUCKETS];
static uint32_t now, teamStart, teamOrdered, warpOrdered[MAX_WARPS], lastRelease;

// A write that meets an unordered one is a race only if it changes memory, which is known once it has happened.
static struct {
  const char *address;
  char *before;
  size_t size;
  const void *pc;
} pending;

static Page *findPage(const char *address, bool create) {
  uintptr_t number = (uintptr_t)address / PAGE_BYTES;
  Page **bucket = &buckets[number % BUCKETS];
  for (Page *page = *bucket; page; page = page->next)
    if (page->number == number)
      return page;
  if (!create)
    return NULL;
  Page *page = calloc(1, sizeof *page);
  if (!page)
    FAULT(NULL, "executor", "out of memory for the history of writes");
  page->number = number;
  page->next = *bucket;
  return *bucket = page;
}

static Write *lastWrite(const char *address, bool create) {
  Page *page = findPage(address, create);
  return page ? &page->writes[(uintptr_t)address % PAGE_BYTES] : NULL;
}

void startTeamHistory(void) {
  orderTeam();
  teamStart = now;
}

void orderTeam(void) { teamOrdered = now++; }
void orderWarp(unsigned warp) { warpOrdered[warp] = now++; }

void orderAtomic(bool releases) {
  self->acquired = lastRelease;
  if (releases)
    lastRelease = now++;
}

static bool isUnordered(const Write *write) {
  if (write->time <= teamOrdered || write->thread == self->id || write->time <= self->acquired)
    return false;
  unsigned warp = self->id / WARP_SIZE;
  return settings.checkRaces && (write->thread / WARP_SIZE != warp || write->time > warpOrdered[warp]);
}

unsigned inspectRead(const char *address, size_t size, const void *pc) {
  bool written = false;
  for (const char *byte = address; byte < address + size; byte++) {
    const Write *write = lastWrite(byte, false);
    if (!write || write->time < teamStart)
      continue;
    written = true;
    if (!write->agreed && isUnordered(write) && !isRuntimeTable(byte)) {
      self->racy = (SuspectLoad){byte, pc, write->pc, write->thread};
      return RACY;
    }
  }
  // Padding may be loaded along with the fields around it, so one written byte is enough.
  if (written || !settings.checkUnwritten || !isShared(address))
    return 0;
  self->unwritten = (SuspectLoad){.address = address, .loadedAt = pc};
  return UNWRITTEN;
}

static void record(const char *address, size_t size, bool atomic, const void *pc) {
  for (const char *byte = address; byte < address + size; byte++)
    *lastWrite(byte, true) = (Write){pc, now, self->id, atomic, false};
}

// Called before the write happens.
void recordWrite(const char *address, size_t size, bool atomic, const void *pc) {
  for (const char *byte = address; byte < address + size; byte++) {
    const Write *write = lastWrite(byte, true);
    if (isUnordered(write) && !(atomic && write->atomic)) {
      pending.before = memcpy(realloc(pending.before, size), address, size);
      pending.address = address;
      pending.size = size;
      pending.pc = pc;
      return;
    }
  }
  record(address, size, atomic, pc);
}

// Called before the writer's next access, and before any other thread runs.
void settleWrite(void) {
  size_t size = pending.size;
  if (!size)
    return;
  pending.size = 0;
  for (size_t offset = 0; offset < size; offset++) {
    const char *byte = pending.address + offset;
    Write *write = lastWrite(byte, true);
    if (!isUnordered(write) || isRuntimeTable(byte)) {
      record(byte, 1, false, pending.pc);
    } else if (*byte == pending.before[offset]) {
      write->agreed = true;
    } else {
      beginFault("race", "write to %s, which thread %u wrote with no barrier between", describe(byte), write->thread);
      reportLocation("first written in", write->pc);
      endFault(pending.pc);
    }
  }
}

void forgetWrites(const char *address, size_t size) {
  for (const char *byte = address; byte < address + size; byte++) {
    Write *write = lastWrite(byte, false);
    if (write)
      write->time = 0;
  }
}
