// SPDX-License-Identifier: LGPL-2.1-or-later
// zimg is a peer for the tests and the benchmark. Failures throw exceptions.
#pragma once

#include "image/color_space.h"
#include "image/image.h"
#include "resample/method.h"

#include <zimg++.hpp>

#include <memory>
#include <stdexcept>

namespace clvideo::test {

// Scales and converts planar frames. Their rows must be aligned to kCacheLine.
class Zimg {
public:
    using Format = zimgxx::zimage_format;

    // Returns 8-bit BT.601 with limited range and centred 4:2:0 chroma.
    static Format i420(int width, int height)
    {
        Format format = planar(width, height, ZIMG_COLOR_YUV, ZIMG_PIXEL_BYTE);
        format.subsample_w = format.subsample_h = 1;
        format.matrix_coefficients = ZIMG_MATRIX_ST170_M;
        format.pixel_range = ZIMG_RANGE_LIMITED;
        format.chroma_location = ZIMG_CHROMA_CENTER;
        return format;
    }

    static Format planar(int width, int height, zimg_color_family_e family, zimg_pixel_type_e type)
    {
        Format format;
        format.width = width;
        format.height = height;
        format.color_family = family;
        format.pixel_type = type;
        format.pixel_range = ZIMG_RANGE_FULL;
        if (family == ZIMG_COLOR_RGB)
            format.matrix_coefficients = ZIMG_MATRIX_RGB;
        return format;
    }

    // The method must be one that widens, and not `sinc`.
    Zimg(const Format &in, const Format &out, chain::ScaleMethod method,
         zimg_cpu_type_e cpu = ZIMG_CPU_AUTO_64B)
    {
        zimgxx::zfilter_graph_builder_params parameters;
        const Filter filter = filterOf(method);
        parameters.resample_filter = parameters.resample_filter_uv = filter.kind;
        parameters.filter_param_a = parameters.filter_param_a_uv = filter.a;
        parameters.filter_param_b = parameters.filter_param_b_uv = filter.b;
        parameters.cpu_type = cpu;
        parameters.nominal_peak_luminance = kSdrWhite;
        parameters.allow_approximate_gamma = 0;
        graph_.reset(zimg_filter_graph_build(&in, &out, &parameters), zimg_filter_graph_free);
        size_t bytes = 0;
        check(graph_ && zimg_filter_graph_get_tmp_size(graph_.get(), &bytes) == ZIMG_ERROR_SUCCESS);
        scratch_.reset(std::aligned_alloc(kCacheLine, roundUp<size_t>(bytes + 1, kCacheLine)),
                       std::free);
    }

    void run(const HostImage &in, const HostImage &out) const
    {
        zimgxx::zimage_buffer_const from;
        zimgxx::zimage_buffer to;
        for (int plane = 0; plane < in.planeCount; plane++)
            from.plane[plane] = {in.data[plane], in.planes[plane].stride, ZIMG_BUFFER_MAX};
        for (int plane = 0; plane < out.planeCount; plane++)
            to.plane[plane] = {out.data[plane], out.planes[plane].stride, ZIMG_BUFFER_MAX};
        check(zimg_filter_graph_process(graph_.get(), &from, &to, scratch_.get(), nullptr, nullptr,
                                        nullptr, nullptr) == ZIMG_ERROR_SUCCESS);
    }

private:
    struct Filter {
        zimg_resample_filter_e kind;
        double a;
        double b;
    };

    static Filter filterOf(chain::ScaleMethod method)
    {
        switch (method) {
        case chain::ScaleMethod::Bilinear2:
            return {ZIMG_RESIZE_BILINEAR, 0, 0};
        case chain::ScaleMethod::Lanczos:
            return {ZIMG_RESIZE_LANCZOS, 3, 0};
        case chain::ScaleMethod::Hermite:
            return {ZIMG_RESIZE_BICUBIC, 0, 0};
        case chain::ScaleMethod::Spline:
            return {ZIMG_RESIZE_BICUBIC, 1, 0};
        case chain::ScaleMethod::CatmullRom:
            return {ZIMG_RESIZE_BICUBIC, 0, 0.5};
        case chain::ScaleMethod::Mitchell:
            return {ZIMG_RESIZE_BICUBIC, 1.0 / 3, 1.0 / 3};
        default:
            throw std::invalid_argument("zimg has no such filter");
        }
    }

    static void check(bool succeeded)
    {
        if (succeeded)
            return;
        std::array<char, 256> text{};
        zimg_get_last_error(text.data(), text.size());
        throw std::runtime_error(std::string("zimg: ") + text.data());
    }

    std::shared_ptr<zimg_filter_graph> graph_;
    std::shared_ptr<void> scratch_;
};

} // namespace clvideo::test
