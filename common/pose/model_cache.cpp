// SPDX-License-Identifier: LGPL-2.1-or-later
#include "pose/model_cache.h"

namespace clvideo::pose {
namespace {

std::shared_ptr<const Model> makeModel(const match::Template &source,
                                       const ModelCache::Options &options)
{
    const size_t pixels = size_t{1} * source.width * source.height;
    Picture picture{source.width, source.height, std::vector<uint8_t>(pixels),
                    std::vector<uint8_t>(pixels)};
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        picture.luma[pixel] = source.lumaIn(options.colorimetry, pixel);
        picture.mask[pixel] = source.shows(pixel) ? 1 : 0;
    }
    return std::make_shared<Model>(picture,
                                   Ranges{options.angleRange / 180 * kPi, options.scaleRange});
}

template <typename Entries>
void dropExpired(Entries &entries)
{
    for (auto entry = entries.begin(); entry != entries.end();)
        entry = entry->first.expired() ? entries.erase(entry) : std::next(entry);
}

} // namespace

bool ModelCache::Options::operator==(const Options &other) const
{
    return colorimetry.matrix == other.colorimetry.matrix &&
           colorimetry.fullRange == other.colorimetry.fullRange && angleRange == other.angleRange &&
           scaleRange == other.scaleRange;
}

void ModelCache::setOptions(Options options)
{
    const std::lock_guard lock(mutex_);
    options_ = options;
    dropExpired(entries_);
}

ModelCache::Options ModelCache::options()
{
    const std::lock_guard lock(mutex_);
    return options_;
}

void ModelCache::prepare(const match::Templates &templates, const CancelCheck &cancelled)
{
    for (const std::shared_ptr<const match::Template> &source : templates) {
        const Options wanted = options();
        if (cancelled())
            return;
        if (!source)
            continue;
        if (const Entry entry = find(source); entry.model && entry.options == wanted)
            continue;
        Entry made{makeModel(*source, wanted), wanted};
        // Another thread may have made a model for newer options meanwhile.
        const std::lock_guard lock(mutex_);
        if (Entry &entry = entries_[source]; !entry.model || options_ == wanted)
            entry = std::move(made);
        // Templates also come and go while no frames arrive.
        dropExpired(entries_);
    }
}

ModelCache::Entry ModelCache::find(const std::shared_ptr<const match::Template> &source)
{
    const std::lock_guard lock(mutex_);
    const auto entry = entries_.find(source);
    return entry == entries_.end() ? Entry{} : entry->second;
}

} // namespace clvideo::pose
