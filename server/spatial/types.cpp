#include <ambit/spatial/interest_rules.hpp>
#include <ambit/spatial/types.hpp>

#include <stdexcept>
#include <string>

namespace ambit {

std::string_view describe(Status status) {
    switch (status) {
    case Status::ok:
        return "no error";
    case Status::unknown_id:
        return "nothing has that id";
    case Status::duplicate_id:
        return "the id is already in use";
    case Status::bad_coordinate:
        return "a coordinate is not a number within 16,777,216 of zero";
    case Status::bad_size:
        return "a size, radius or angle is negative, too large or not a number, or the one for "
               "leaving is less than the one for entering";
    case Status::bad_direction:
        return "a direction is zero or not a number";
    case Status::bad_parent:
        return "the entity would be its own ancestor, or spaces would share walls in a chain";
    case Status::bad_moment:
        return "the moment is outside the history that is kept";
    case Status::too_many:
        return "there are too many views or points";
    case Status::bad_length:
        return "arrays that belong together differ in length";
    case Status::bad_rotation:
        return "a rotation is not a quaternion whose length is within 1% of 1";
    }
    return "unknown status";
}

void require(Status status) {
    if (status != Status::ok) {
        throw std::invalid_argument(std::string(describe(status)));
    }
}

std::string_view name_of(Reason reason) {
    switch (reason) {
    case Reason::in_range:
        return "in_range";
    case Reason::in_sight:
        return "in_sight";
    case Reason::always:
        return "always";
    case Reason::with_parent:
        return "with_parent";
    case Reason::self:
        return "self";
    case Reason::other_space:
        return "other_space";
    case Reason::other_layer:
        return "other_layer";
    case Reason::hidden:
        return "hidden";
    case Reason::filtered:
        return "filtered";
    case Reason::out_of_range:
        return "out_of_range";
    case Reason::occluded:
        return "occluded";
    case Reason::crowded_out:
        return "crowded_out";
    case Reason::destroyed:
        return "destroyed";
    case Reason::observer_removed:
        return "observer_removed";
    }
    return "unknown";
}

}  // namespace ambit
