// SPDX-License-Identifier: LGPL-2.1-or-later
#include "files/document.h"

#include "files/excerpt.h"

#include <glib.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace clvideo::files {

const Node *Node::find(std::string_view name) const
{
    const auto found = std::find_if(children.begin(), children.end(),
                                    [name](const Node &child) { return child.key == name; });
    return found == children.end() ? nullptr : &*found;
}

const Node &Node::at(std::string_view name) const
{
    const Node *child = find(name);
    if (!child)
        refuse("has no \"" + std::string(name) + "\"");
    return *child;
}

double Node::number() const
{
    char *end = nullptr;
    const double value = g_ascii_strtod(scalar.c_str(), &end);
    if (scalar.empty() || *end != '\0' || !std::isfinite(value))
        refuse("is not a number");
    return value;
}

std::vector<double> Node::numbers() const
{
    if (kind != Kind::Sequence)
        refuse("is not a list of numbers");
    std::vector<double> values;
    values.reserve(children.size());
    for (const Node &child : children)
        values.push_back(child.number());
    return values;
}

void Node::refuse(const std::string &problem) const
{
    const std::string subject = key.empty() ? "the value" : "\"" + excerpt(key) + "\"";
    throw std::runtime_error(subject + " on line " + std::to_string(line) + " " +
                             excerpt(problem, kLongestSentence));
}

} // namespace clvideo::files
