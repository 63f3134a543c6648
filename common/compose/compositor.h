// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "blend/painter.h"
#include "chain/cpu_chain.h"
#include "compose/recipe.h"
#include "formats/frame_source.h"
#include "schedule/operation.h"

#include <deque>

namespace clvideo::compose {

// Composes scenes. Each step of the arrangement reads the input that has the same index, so an
// input that does not show is never touched.
class Compositor final : public Operation {
public:
    explicit Compositor(Recipe recipe);

    const Recipe &recipe() const { return recipe_; }
    // Applies from the next frame. The layers must be of the recipe's kinds. Call it only on the
    // thread that runs the frames.
    void setScene(const Scene &scene, Size size);
    const Arrangement &arrangement() const { return arrangement_; }

    void runOnCpu(HostImages inputs, const HostImage &out, cpu::RowBands &bands) override;
    std::string_view plan() const override { return plan_; }
    std::unique_ptr<Operation> snapshot() const override;
    double load() const override;
    std::string_view whyCpuOnly() const override { return whyCpuOnly_; }

    std::unique_ptr<Launcher> compile(opencl::Builder &builder) const override;
    std::vector<SelfCheck> selfChecks() const override;
    std::string kind() const override;

private:
    // The chain that makes one step's parts, with their plans.
    struct Converter {
        explicit Converter(const chain::Request &asked) : request(asked), chain(asked) {}

        const chain::Request request;
        chain::CpuChain chain;
        chain::FrameSource source{*request.in.format};
    };

    Converter &converterFor(size_t step);
    std::string_view runStep(size_t index, const HostImage &in, const HostImage &canvas,
                             cpu::RowBands &bands);

    const Recipe recipe_;
    std::string whyCpuOnly_;
    Arrangement arrangement_;
    std::string plan_;

    blend::Painter painter_;
    blend::Drawing background_;
    std::deque<std::pair<InputKind, std::optional<Converter>>>
        converters_; // These follow the steps.
    // These are for an output that is not its own canvas.
    std::optional<blend::Sprite> canvas_;
    std::optional<Converter> packer_;
};

// This is in opencl.cpp.
std::unique_ptr<Launcher> makeLauncher(const Recipe &recipe, opencl::Builder &builder);

} // namespace clvideo::compose
