// SPDX-License-Identifier: LGPL-2.1-or-later
// NPP is NVIDIA's image library, and serves as a peer. It is loaded at run time, so the build does
// not need CUDA. Failures throw exceptions.
#pragma once

#include <dlfcn.h>

#include <map>
#include <memory>
#include <stdexcept>
#include <string>

namespace clvideo::bench {

class Npp {
public:
    struct Size {
        int width;
        int height;
    };

    struct Rectangle {
        int x;
        int y;
        Size size;
    };

    Npp()
    {
        // Each field is queried by its number in CUDA's list of device attributes.
        const auto attribute = [](int number) {
            int value = 0;
            cuda("cudaDeviceGetAttribute", &value, number, 0);
            return value;
        };
        stream_ = {nullptr,
                   0,
                   attribute(16),
                   attribute(39),
                   attribute(1),
                   static_cast<size_t>(attribute(8)),
                   attribute(75),
                   attribute(76),
                   0,
                   0};
        cuda("cudaEventCreate", &start_);
        cuda("cudaEventCreate", &end_);
    }

    // If `bytes` is null, the memory is only allocated.
    static std::shared_ptr<void> upload(const void *bytes, size_t size)
    {
        void *memory = nullptr;
        cuda("cudaMalloc", &memory, size);
        std::shared_ptr<void> owned(memory, find<int(void *)>("cudart", "cudaFree"));
        if (bytes)
            cuda("cudaMemcpy", memory, bytes, size, kEitherWay);
        return owned;
    }

    // The copy takes its turn among the calls.
    void update(const std::shared_ptr<void> &to, const void *bytes, size_t size) const
    {
        cuda("cudaMemcpyAsync", to.get(), bytes, size, kEitherWay, stream_.stream);
    }

    static void download(void *to, const std::shared_ptr<void> &from, size_t size)
    {
        cuda("cudaMemcpy", to, from.get(), size, kEitherWay);
    }

    // The arguments must have exactly the types of the function's parameters.
    template <typename... Arguments>
    void call(const char *library, const char *name, Arguments... arguments) const
    {
        check(name, find<int(Arguments..., Stream)>(library, name)(arguments..., stream_));
    }

    // Returns the mean device time of `repeats` consecutive calls, in milliseconds.
    template <typename Work>
    double time(const Work &work, int repeats) const
    {
        // The timed work is queued behind this call, which hides the time to enqueue it.
        work();
        cuda("cudaEventRecord", start_, stream_.stream);
        for (int repeat = 0; repeat < repeats; repeat++)
            work();
        cuda("cudaEventRecord", end_, stream_.stream);
        cuda("cudaEventSynchronize", end_);
        float milliseconds = 0;
        cuda("cudaEventElapsedTime", &milliseconds, start_, end_);
        return milliseconds / static_cast<double>(repeats);
    }

private:
    static constexpr int kEitherWay = 4;

    struct Stream {
        void *stream;
        int device;
        int multiprocessors;
        int threadsPerMultiprocessor;
        int threadsPerBlock;
        size_t sharedMemoryPerBlock;
        int major;
        int minor;
        unsigned flags;
        int reserved;
    };

    template <typename Function>
    static Function *find(const std::string &library, const char *name)
    {
        static std::map<std::string, void *> handles;
        void *&handle = handles[library];
        handle = handle ? handle : dlopen(("lib" + library + ".so").c_str(), RTLD_LAZY);
        void *address = handle ? dlsym(handle, name) : nullptr;
        if (!address)
            throw std::runtime_error(dlerror());
        return reinterpret_cast<Function *>(address);
    }

    static void check(const char *name, int status)
    {
        if (status != 0)
            throw std::runtime_error(name + (" failed with " + std::to_string(status)));
    }

    template <typename... Arguments>
    static void cuda(const char *name, Arguments... arguments)
    {
        check(name, find<int(Arguments...)>("cudart", name)(arguments...));
    }

    Stream stream_{};
    void *start_ = nullptr;
    void *end_ = nullptr;
};

} // namespace clvideo::bench
