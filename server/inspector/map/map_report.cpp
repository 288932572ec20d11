#include "server/inspector/map/map_report.hpp"

#include "server/inspector/map/map_objects_json.hpp"
#include "server/inspector/map/map_svg.hpp"
#include "server/inspector/number_text.hpp"
#include "server/text/text.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

namespace ambit::inspector {
namespace {

/// Either every point has a height, or all are at height 0.
std::vector<Vec3> read_points(std::string_view text, std::size_t count, const char* usage) {
    std::vector<float> numbers;
    bool valid = true;
    for (std::size_t start = 0; valid && start <= text.size();) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        const std::optional<double> value = text::to_number(text.substr(start, end - start));
        valid = value && std::abs(*value) <= max_coordinate;
        numbers.push_back(valid ? static_cast<float>(*value) : 0);
        start = end + 1;
    }
    const std::size_t axes = numbers.size() == 3 * count ? 3 : 2;
    if (!valid || numbers.size() != axes * count) {
        throw std::invalid_argument(std::string("expected ") + usage + " in metres, within ±" +
                                    number_text(max_coordinate) + ", but got " + text::cited(text));
    }
    std::vector<Vec3> points(count);
    for (std::size_t point = 0; point < count; ++point) {
        const float* const at = &numbers[axes * point];
        points[point] = {at[0], at[1], axes == 3 ? at[2] : 0};
    }
    return points;
}

RayProbe read_ray(const std::string& text) {
    const std::vector<Vec3> ends = read_points(text, 2, "--ray X1,Y1,X2,Y2 or X1,Y1,Z1,X2,Y2,Z2");
    const float size = distance(ends[0], ends[1]);
    if (size > max_coordinate) {
        throw std::invalid_argument("the ray " + text::cited(text) + " is longer than " +
                                    number_text(max_coordinate) + " m");
    }
    return {.from = ends[0], .to = ends[1], .distance = size};
}

/// `cast3` may round the last digit differently from the `cast` that a flat game uses.
std::optional<float> distance_to_wall(const Walls& walls, const RayProbe& ray) {
    const Vec3 way = ray.to - ray.from;
    if (ray.from.z == 0 && ray.to.z == 0) {
        const auto hit = walls.cast({ray.from.xy(), way.xy(), ray.distance});
        return hit ? std::optional(hit->distance) : std::nullopt;
    }
    const auto hit = walls.cast3({ray.from, way, ray.distance});
    return hit ? std::optional(hit->distance) : std::nullopt;
}

void answer(const Map& map, Probes& probes) {
    Walls walls;
    for (std::size_t id = 0; id < map.walls.size(); ++id) {
        require(walls.add(id, map.walls[id]));
    }
    for (PointProbe& point : probes.points) {
        point.in_wall = walls.overlaps3({point.at});
    }
    for (RayProbe& ray : probes.rays) {
        if (ray.distance == 0) {
            ray.blocked = walls.overlaps3({ray.from});
        } else if (const std::optional<float> reached = distance_to_wall(walls, ray)) {
            ray.blocked = true;
            ray.distance = *reached;
        }
    }
}

void save_svg(const MapQuestion& question, const Map& map, const Probes& probes) {
    const std::string name = text::escaped(question.svg.string());
    std::error_code absent;
    if (std::filesystem::equivalent(question.svg, question.file, absent)) {
        throw std::invalid_argument("--svg " + name + " would overwrite the map; name a new file");
    }
    std::ofstream file(question.svg, std::ios::binary);
    if (!file) {
        throw std::invalid_argument("cannot write " + name + ": " +
                                    std::generic_category().message(errno));
    }
    draw_map(map, probes, file);
    if (!file.flush()) {
        throw std::runtime_error("could not finish writing " + name + "; is the disk full?");
    }
}

/// Prints nothing for a map whose walls are all endless.
void print_heights(const Map& map, std::ostream& out) {
    std::vector<float> heights;
    for (const Wall& wall : map.walls) {
        std::ranges::copy_if(std::array{wall.base, wall.top}, std::back_inserter(heights),
                             [](float z) { return std::isfinite(z); });
    }
    if (!heights.empty()) {
        const auto [lowest, highest] = std::ranges::minmax(heights);
        out << R"(,"heights":{"walls":)" << std::ranges::count_if(map.walls, &Wall::has_height)
            << R"(,"lowest":)" << number_text(lowest) << R"(,"highest":)" << number_text(highest)
            << '}';
    }
}

void print(const Map& map, const Probes& probes, bool with_objects, std::ostream& out) {
    const Box& bounds = map.bounds;
    out << std::boolalpha << R"({"bounds":[)" << number_text(bounds.min.x) << ','
        << number_text(bounds.min.y) << ',' << number_text(bounds.max.x) << ','
        << number_text(bounds.max.y) << R"(],"solid_tiles":)" << map.solid_tiles << R"(,"shapes":)"
        << map.shapes << R"(,"spawns":)" << map.spawns.size();
    print_heights(map, out);
    out << R"(,"at":[)";
    const char* comma = "";
    for (const PointProbe& point : probes.points) {
        out << comma << point.in_wall;
        comma = ",";
    }
    out << R"(],"rays":[)";
    comma = "";
    for (const RayProbe& ray : probes.rays) {
        out << comma << R"({"blocked":)" << ray.blocked << R"(,"distance":)"
            << number_text(ray.distance) << '}';
        comma = ",";
    }
    out << ']';
    if (with_objects) {
        print_objects(map, out << ',');
    }
    out << "}\n";
}

}  // namespace

void report_map(const MapQuestion& question, std::ostream& out, std::ostream& warnings) {
    Probes probes;
    for (const std::string& text : question.at) {
        probes.points.push_back({read_points(text, 1, "--at X,Y or X,Y,Z").front()});
    }
    for (const std::string& text : question.rays) {
        probes.rays.push_back(read_ray(text));
    }
    MapOptions options = question.options;
    const auto has_z = [](const std::vector<std::string>& texts, int flat_commas) {
        return std::ranges::any_of(texts, [&](const std::string& text) {
            return std::ranges::count(text, ',') > flat_commas;
        });
    };
    options.has_height = options.has_height || has_z(question.at, 1) || has_z(question.rays, 3);
    const Map map = load_map(question.file, options);
    for (const std::string& warning : map.warnings) {
        warnings << "warning: " << warning << '\n';
    }
    answer(map, probes);
    if (!question.svg.empty()) {
        save_svg(question, map, probes);
    }
    print(map, probes, question.objects, out);
}

}  // namespace ambit::inspector
