// SPDX-License-Identifier: LGPL-2.1-or-later
#include "schedule/min_cut.h"

#include <algorithm>
#include <cmath>

namespace clvideo {

void MinCut::clear()
{
    vertices_.assign(2, {});
    edges_.clear();
}

int MinCut::addVertex()
{
    vertices_.emplace_back();
    return static_cast<int>(vertices_.size()) - 1;
}

void MinCut::addEdge(int from, int to, double cost)
{
    const auto add = [&](Vertex &start, int end, double spare) {
        edges_.push_back({end, start.firstEdge, spare});
        start.firstEdge = static_cast<int>(edges_.size()) - 1;
    };
    add(vertices_[from], to, cost);
    add(vertices_[to], from, 0);
}

// Marks what the source reaches over edges that are not full. Returns whether that includes the
// sink.
bool MinCut::findPath()
{
    for (Vertex &vertex : vertices_)
        vertex.reached = false;
    vertices_[kSource].reached = true;
    queue_.reserve(vertices_.size());
    queue_.assign(1, kSource);
    for (size_t done = 0; done < queue_.size(); done++) {
        for (int edge = vertices_[queue_[done]].firstEdge; edge != kNone;
             edge = edges_[edge].next) {
            Vertex &end = vertices_[edges_[edge].to];
            if (end.reached || edges_[edge].spare <= 0)
                continue;
            end.reached = true;
            end.reachedBy = edge;
            queue_.push_back(edges_[edge].to);
        }
    }
    return vertices_[kSink].reached;
}

void MinCut::solve()
{
    const auto before = [&](int edge) { return vertices_[edges_[edge ^ 1].to].reachedBy; };
    while (findPath()) {
        const int last = vertices_[kSink].reachedBy;
        double flow = HUGE_VAL;
        for (int edge = last; edge != kNone; edge = before(edge))
            flow = std::min(flow, edges_[edge].spare);
        for (int edge = last; edge != kNone; edge = before(edge)) {
            edges_[edge].spare -= flow;
            edges_[edge ^ 1].spare += flow;
        }
    }
}

} // namespace clvideo
