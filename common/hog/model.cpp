// SPDX-License-Identifier: LGPL-2.1-or-later
#include "hog/model.h"

#include "files/opencv_storage.h"
#include "files/text_file.h"
#include "hog/people_weights.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <stdexcept>

namespace clvideo::hog {
namespace {

using files::Node;

int wholeNumber(const Node &node, double number, int least, int most)
{
    if (number != std::floor(number) || number < least || number > most) {
        node.refuse("must be in whole numbers from " + std::to_string(least) + " to " +
                    std::to_string(most));
    }
    return static_cast<int>(number);
}

std::array<int, 2> sizeOf(const Node &node, int least, int most)
{
    const std::vector<double> sides = node.numbers();
    if (sides.size() != 2)
        node.refuse("is not a width and a height");
    return {wholeNumber(node, sides[0], least, most), wholeNumber(node, sides[1], least, most)};
}

double numberOr(const Node &object, const char *name, double fallback)
{
    const Node *node = object.find(name);
    return node ? node->number() : fallback;
}

// OpenCV 5 writes true or false in YAML. Otherwise a flag is a number.
bool flagOf(const Node &node)
{
    return node.scalar == "true" || (node.scalar != "false" && node.number() != 0);
}

void readLayout(const Node &object, Model &model)
{
    const Node &cellNode = object.at("cellSize");
    const std::array cell = sizeOf(cellNode, kMinCellSize, kMaxCellSize);
    if (cell[0] != cell[1])
        cellNode.refuse("is not square");
    const double side = model.cellSize = cell[0];
    if (const Node &block = object.at("blockSize");
        block.numbers() != std::vector{2 * side, 2 * side})
        block.refuse("is not 2x2 cells, and no other block is supported");
    if (const Node &stride = object.at("blockStride"); stride.numbers() != std::vector{side, side})
        stride.refuse("is not one cell, and blocks must lie one cell apart");

    const Node &windowNode = object.at("winSize");
    const std::array window = sizeOf(windowNode, 2 * model.cellSize, kMaxWindowSide);
    if (window[0] % model.cellSize != 0 || window[1] % model.cellSize != 0)
        windowNode.refuse("is not a whole number of cells");
    model.width = window[0];
    model.height = window[1];
}

void readHistograms(const Node &object, Model &model)
{
    const Node &bins = object.at("nbins");
    model.bins = wholeNumber(bins, bins.number(), kMinBins, kMaxBins);
    model.gamma = flagOf(object.at("gammaCorrection"));
    // Older versions of OpenCV have no signed gradients.
    const Node *isSigned = object.find("signedGradient");
    model.isSigned = isSigned && flagOf(*isSigned);
    model.sigma = std::max(numberOr(object, "winSigma", 0), 0.0);
    const double clip = numberOr(object, "L2HysThreshold", model.clip);
    if (clip <= 0)
        object.at("L2HysThreshold").refuse("is not above 0");
    // No value is above 1 when it is clipped.
    model.clip = static_cast<float>(std::min(clip, 1.0));
}

void readWeights(const Node &object, Model &model)
{
    const Node *node = object.find("SVMDetector");
    if (!node)
        object.refuse("has no weights (\"SVMDetector\"). Call setSVMDetector() before save()");
    const std::vector<double> numbers = node->numbers();
    const size_t count = model.weightCount();
    if (numbers.size() != count && numbers.size() != count + 1) {
        node->refuse("has " + std::to_string(numbers.size()) + " numbers, but a window of " +
                     std::to_string(model.width) + "x" + std::to_string(model.height) + " needs " +
                     std::to_string(count) + " weights, and may have a bias after them");
    }
    if (std::any_of(numbers.begin(), numbers.end(),
                    [](double number) { return std::abs(number) > FLT_MAX; }))
        node->refuse("has a number that is too large for a float");
    model.weights.assign(numbers.begin(), numbers.end());
    model.bias = numbers.size() > count ? model.weights.back() : 0;
    model.weights.resize(count);
}

} // namespace

std::shared_ptr<const Model> peopleModel()
{
    auto model = std::make_shared<Model>();
    model->weights.assign(kPeopleWeights.begin(), kPeopleWeights.end() - 1);
    model->bias = kPeopleWeights.back();
    return model;
}

std::shared_ptr<const Model> loadModel(const std::string &path)
{
    const Node storage = files::parseOpenCvStorage(files::readText(path));
    const auto object = std::find_if(storage.children.begin(), storage.children.end(),
                                     [](const Node &node) { return node.find("winSize"); });
    if (object == storage.children.end())
        throw std::runtime_error(
            "it has no \"winSize\", so it is not from OpenCV's HOGDescriptor::save()");
    auto model = std::make_shared<Model>();
    readLayout(*object, *model);
    readHistograms(*object, *model);
    readWeights(*object, *model);
    return model;
}

} // namespace clvideo::hog
