// SPDX-License-Identifier: LGPL-2.1-or-later
// GLib's locks are bare futexes, which ThreadSanitizer cannot see. These wrappers annotate them.
#ifdef __SANITIZE_THREAD__

#include "device-sim/layer.h"

#include <glib.h>
#include <sanitizer/tsan_interface.h>

void g_mutex_lock(GMutex *mutex)
{
    REAL(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

gboolean g_mutex_trylock(GMutex *mutex)
{
    const gboolean locked = REAL(g_mutex_trylock)(mutex);
    if (locked)
        __tsan_acquire(mutex);
    return locked;
}

void g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *condition, GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_cond_wait)(condition, mutex);
    __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *condition, GMutex *mutex, gint64 end)
{
    __tsan_release(mutex);
    const gboolean woken = REAL(g_cond_wait_until)(condition, mutex, end);
    __tsan_acquire(mutex);
    return woken;
}

#endif
