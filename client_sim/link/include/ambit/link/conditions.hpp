#pragma once

namespace ambit {

/// A simulated link between a client and its server. The default is a perfect one. Each direction
/// delays by half the round trip, and has the jitter, the loss and the duplication to itself.
struct LinkConditions {
    double round_trip_s = 0;
    /// Uniform, either way. Enough of it reorders datagrams.
    double jitter_s = 0;
    /// Shares of the datagrams, from 0 to 1.
    double loss = 0;
    double duplication = 0;
    /// A bottleneck toward the client, or 0 for none.
    double bytes_per_second = 0;
    /// A datagram that would queue for the bottleneck for longer than this is dropped.
    double queue_s = 0.2;

    /// The link on which Ambit's own figures are measured: 150 ± 20 ms, with 5% loss.
    static constexpr LinkConditions bad() { return {0.15, 0.02, 0.05}; }
};

}  // namespace ambit
