// SPDX-License-Identifier: LGPL-2.1-or-later
// The properties of a warp, which clwarp and cltensor share. See docs/clwarp.md.
#pragma once

#include "base/property.h"
#include "base/synchronized.h"
#include "warp/view.h"

namespace clvideo {

struct WarpSettings : warp::Parameters {
    std::shared_ptr<const warp::CalibrationFile> file;
    guint camera = 0;
    // Once any of the properties has been set, the warp's kernels are built.
    bool wanted = false;
};

// A stopped element takes any values, and checks them when it starts. A running one refuses a value
// that makes no sense with the others.
class WarpProperties {
public:
    using Find = std::function<WarpProperties &(GObject *element)>;

    explicit WarpProperties(SettingsLatch &latch) : settings_(latch) {}

    static void install(GstElementClass *klass, const Find &find);

    Latched<WarpSettings> &settings() { return settings_; }
    const Latched<WarpSettings> &settings() const { return settings_; }

    // Posts an error and returns false if the values cannot be used.
    bool start(GstElement *element);
    void stop();
    // From now on, the values must suit a picture of this shape. Throws std::invalid_argument if
    // they do not. Only a buffer knows its crop meta, so caps are too early for this.
    void noteInput(const PictureShape &shape);
    // Returns the view for the stream's settings, which must warp. It is the same object for as
    // long as nothing changes.
    std::shared_ptr<const warp::View> view(const PictureShape &in,
                                           const std::optional<PictureShape> &fixed) const;

private:
    struct LatestView {
        std::shared_ptr<const warp::View> view;
        std::shared_ptr<const void> version;
        PictureShape in;
        std::optional<PictureShape> fixed;
    };

    struct Stream {
        bool started = false;
        std::optional<PictureShape> input;
    };

    // These two return the reason if they refuse, and then change nothing.
    std::string change(const std::function<void(WarpSettings &)> &edit);
    std::string load(const std::string &path);

    Latched<WarpSettings> settings_;
    mutable LatestView latest_; // This belongs to the streaming thread.
    Synchronized<Stream> stream_;
    FileProperty calibration_{[this](const std::string &path) { return load(path); }};
};

} // namespace clvideo
