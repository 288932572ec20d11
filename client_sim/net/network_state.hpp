#pragma once

#include <ambit/client_net/network.hpp>

#include <utility>

#include <boost/asio/io_context.hpp>

#include <chrono>

namespace ambit {

struct Network::State {
    std::chrono::steady_clock::time_point origin = std::chrono::steady_clock::now();
    boost::asio::io_context context{1};
};

}  // namespace ambit
