// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <vector>

namespace clvideo {

// Splits a graph's vertices in two, so that the edges from the source's side to the sink's side
// cost as little as possible. This is the algorithm of Edmonds and Karp. The object keeps its
// memory for the next graph.
class MinCut {
public:
    static constexpr int kSource = 0;
    static constexpr int kSink = 1;

    // Starts a graph that has only the source and the sink.
    void clear();
    int addVertex();
    // A cost may be infinite, but not on every edge of a path from the source to the sink.
    void addEdge(int from, int to, double cost);

    void solve();
    // If both sides cost the same, a vertex is on the sink's.
    bool onSourceSide(int vertex) const { return vertices_[vertex].reached; }

private:
    static constexpr int kNone = -1;

    struct Vertex {
        int firstEdge = kNone;
        bool reached = false;
        int reachedBy = kNone; // This is an edge.
    };
    // Edges come in pairs, and edge ^ 1 is the way back.
    struct Edge {
        int to;
        int next; // This is the next edge from the same vertex.
        double spare;
    };

    bool findPath();

    std::vector<Vertex> vertices_;
    std::vector<Edge> edges_;
    std::vector<int> queue_;
};

} // namespace clvideo
