// The benchmark's main program, the same for every build: it makes the inputs
// of the named cases, runs them, and checks every element of their results.

#include "Data.h"
#include "Kernels.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <numeric>
#include <string>

using namespace omp_simt::bench;

namespace {

struct Setup {
  bool isLarge;
  int steps;

  /// Large sizes are for a GPU, and far above its L2 size. At small ones, the
  /// start of a thread does not dominate what the simulator counts.
  int size(int small, int large) const { return isLarge ? large : small; }
};

struct Outcome {
  bool isRight;
  /// Each input read once and each output written once.
  int64_t bytes;
};

constexpr int kRowLength = 1024;

} // namespace

static Outcome runTriad(Setup setup, decltype(triad) kernel) {
  int n = setup.size(1 << 22, 1 << 25);
  Array<double> a(n), b(n, 1), c(n, 2);
  kernel(n, 0.3, b, c, a, setup.steps);
  auto holds = [&](int64_t i) {
    return isClose(a[i], b[i] + 0.3 * c[i], 1e-14);
  };
  return {allOf(n, holds), int64_t{24} * n};
}

static Outcome runDot(Setup setup) {
  int n = setup.size(1 << 24, 1 << 26);
  Array<double> x(n, 1), y(n, 2), total(1);
  dot(n, x, y, total, setup.steps);
  double expected = std::inner_product(&x[0], &x[n], &y[0], 0.0);
  return {isClose(total[0], expected, 1e-7), int64_t{16} * n};
}

/// Row `r` has `rowLength(u)` entries for a uniform u, near the diagonal.
static Outcome runSpmv(Setup setup, decltype(spmv) kernel, int n,
                       int (*rowLength)(double)) {
  std::vector<int> first(n + 1, 1);
  for (int r = 0; r < n; ++r)
    first[r + 1] = first[r] + rowLength(uniform(1, r));
  int entries = first[n] - 1;
  Array<int> col(entries);
  parallelFor(n, [&](int64_t r) {
    int64_t column = r;
    for (int k = first[r] - 1; k < first[r + 1] - 1; ++k) {
      col[k] = 1 + column % n;
      column += 1 + static_cast<int>(4 * uniform(2, k));
    }
  });
  Array<double> val(entries, 3), x(n, 4), y(n);
  kernel(n, entries, first.data(), col, val, x, y, setup.steps);
  auto holds = [&](int64_t r) {
    double expected = 0;
    for (int k = first[r] - 1; k < first[r + 1] - 1; ++k)
      expected += val[k] * x[col[k] - 1];
    return isClose(y[r], expected, 1e-11);
  };
  return {allOf(n, holds), int64_t{12} * entries + int64_t{20} * n};
}

static Outcome runShortRows(Setup setup) {
  return runSpmv(setup, spmv_short, setup.size(1 << 18, 1 << 22),
                 [](double u) { return 3 + static_cast<int>(9 * u); });
}

static Outcome runLongRows(Setup setup) {
  return runSpmv(setup, spmv, setup.size(1 << 15, 1 << 17),
                 [](double u) { return 128 + static_cast<int>(257 * u); });
}

/// A power law: half of the rows have under 16 entries, a few have thousands.
static Outcome runSkewedRows(Setup setup) {
  return runSpmv(setup, spmv, setup.size(1 << 15, 1 << 20),
                 [](double u) { return static_cast<int>(8 / (u + 0.002)); });
}

static Outcome runGemv(Setup setup) {
  int m = 4096, n = setup.size(128, 1 << 14);
  Array<double> a(int64_t{m} * n, 1), x(m, 2), y(n);
  gemv(m, n, a, x, y, setup.steps);
  auto holds = [&](int64_t j) {
    return isClose(y[j], std::inner_product(&x[0], &x[m], &a[j * m], 0.0),
                   1e-11);
  };
  return {allOf(n, holds), int64_t{8} * m * n + 8 * (m + n)};
}

static Outcome runBatchedMatmul(Setup setup) {
  constexpr int m = kMatrixOrder;
  int n = setup.size(1 << 15, 1 << 19), size = m * m * n;
  Array<double> a(size, 1), b(size, 2), c(size);
  batched_matmul(n, a, b, c, setup.steps);
  auto holds = [&](int64_t index) {
    int64_t i = index % m, j = index / m % m, matrix = index - j * m - i;
    double expected = 0;
    for (int k = 0; k < m; ++k)
      expected += a[matrix + k * m + i] * b[matrix + j * m + k];
    return isClose(c[index], expected, 1e-13);
  };
  return {allOf(size, holds), int64_t{24} * size};
}

static Outcome runSoftmax(Setup setup) {
  int m = kRowLength, n = setup.size(256, 1 << 16);
  Array<float> x(m * n, 1, -4, 4), y(m * n);
  softmax(m, n, x, y, setup.steps);
  auto holds = [&](int64_t r) {
    double total = 0;
    for (int i = 0; i < m; ++i)
      total += std::exp(double{x[r * m + i]});
    for (int i = 0; i < m; ++i)
      if (!isClose(y[r * m + i] * total / std::exp(x[r * m + i]), 1, 1e-4))
        return false;
    return true;
  };
  return {allOf(n, holds), int64_t{8} * m * n};
}

static Outcome runLayerNorm(Setup setup) {
  int m = kRowLength, n = setup.size(256, 1 << 16);
  Array<float> x(m * n, 1, -1, 3), gain(m, 2), bias(m, 3), y(m * n);
  layer_norm(m, n, x, gain, bias, y, setup.steps);
  auto holds = [&](int64_t r) {
    const float *row = &x[r * m];
    double mean = std::accumulate(row, row + m, 0.0) / m, variance = 0;
    for (int i = 0; i < m; ++i)
      variance += (row[i] - mean) * (row[i] - mean) / m;
    double scale = 1 / std::sqrt(variance + 1e-5);
    for (int i = 0; i < m; ++i)
      if (!isClose(y[r * m + i], (row[i] - mean) * scale * gain[i] + bias[i],
                   1e-4))
        return false;
    return true;
  };
  return {allOf(n, holds), int64_t{8} * m * (n + 1)};
}

static Outcome runPrefixSum(Setup setup) {
  int m = kRowLength, n = setup.size(128, 1 << 15);
  Array<double> x(m * n, 1), y(m * n);
  prefix_sum(m, n, x, y, setup.steps);
  auto holds = [&](int64_t r) {
    double total = 0;
    for (int i = 0; i < m; ++i) {
      total += x[r * m + i];
      if (!isClose(y[r * m + i], total, 1e-11))
        return false;
    }
    return true;
  };
  return {allOf(n, holds), int64_t{16} * m * n};
}

static Outcome runStencil(Setup setup) {
  int nx = 512, ny = setup.size(128, 256), nz = setup.size(128, 256);
  int line = nx + 2, plane = line * (ny + 2), points = nx * ny * nz;
  Array<double> u(plane * (nz + 2), 1), v(points);
  stencil(nx, ny, nz, u, v, setup.steps);
  auto holds = [&](int64_t index) {
    int64_t i = index % nx, j = index / nx % ny, k = index / nx / ny;
    const double *at = &u[(k + 1) * plane + (j + 1) * line + i + 1];
    double around =
        at[-1] + at[1] + at[-line] + at[line] + at[-plane] + at[plane];
    return isClose(v[index], 0.4 * at[0] + 0.1 * around, 1e-14);
  };
  return {allOf(points, holds), int64_t{8} * (points + plane * (nz + 2))};
}

/// Bound by arithmetic: its data fits the cache at any size that can be run.
static Outcome runNbody(Setup setup) {
  int n = setup.size(1 << 10, 1 << 15);
  Array<float> x(n, 1), y(n, 2), z(n, 3), mass(n, 4, 1, 2), force(3 * n);
  nbody(n, x, y, z, mass, force, setup.steps);
  auto holds = [&](int64_t i) {
    double fx = 0, fy = 0, fz = 0, tolerance = 2e-5 * n;
    for (int j = 0; j < n; ++j) {
      double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      double r2 = dx * dx + dy * dy + dz * dz + 0.01;
      double pull = mass[i] * mass[j] / (r2 * std::sqrt(r2));
      fx += pull * dx;
      fy += pull * dy;
      fz += pull * dz;
    }
    return isClose(force[3 * i], fx, tolerance) &&
           isClose(force[3 * i + 1], fy, tolerance) &&
           isClose(force[3 * i + 2], fz, tolerance);
  };
  return {allOf(n, holds), int64_t{28} * n};
}

static Outcome runHistogram(Setup setup, int n, int bins) {
  Array<float> x(n, 1, 0, 1);
  Array<int> counts(bins);
  if (bins == kFewBins)
    histogram(n, x, counts, setup.steps);
  else
    histogram_atomic(n, bins, x, counts, setup.steps);
  std::vector<int> expected(bins);
  for (int i = 0; i < n; ++i)
    ++expected[static_cast<int>(x[i] * bins)];
  return {std::equal(expected.begin(), expected.end(), &counts[0]),
          int64_t{4} * (n + bins)};
}

int main(int argc, char **argv) {
  const std::map<std::string, std::function<Outcome(Setup)>> cases = {
      {"triad", [](Setup s) { return runTriad(s, triad); }},
      {"triad_simd", [](Setup s) { return runTriad(s, triad_simd); }},
      {"dot", runDot},
      {"spmv_short", runShortRows},
      {"spmv_long", runLongRows},
      {"spmv_skewed", runSkewedRows},
      {"gemv", runGemv},
      {"batched_matmul", runBatchedMatmul},
      {"softmax", runSoftmax},
      {"layer_norm", runLayerNorm},
      {"prefix_sum", runPrefixSum},
      {"stencil", runStencil},
      {"nbody", runNbody},
      {"histogram",
       [](Setup s) {
         return runHistogram(s, s.size(1 << 23, 1 << 26), kFewBins);
       }},
      {"histogram_atomic",
       [](Setup s) {
         return runHistogram(s, s.size(1 << 18, 1 << 26), 1 << 18);
       }},
  };
  std::vector<std::string> arguments(argv + 1, argv + argc);
  auto isCase = [&](const std::string &name) { return cases.contains(name); };
  if (arguments.size() < 3 ||
      (arguments[0] != "small" && arguments[0] != "large") ||
      !std::all_of(arguments.begin() + 2, arguments.end(), isCase)) {
    std::fprintf(stderr, "usage: %s small|large STEPS CASE...\n", argv[0]);
    return 2;
  }
  Setup setup = {arguments[0] == "large", std::stoi(arguments[1])};
  for (size_t i = 2; i < arguments.size(); ++i) {
    Outcome outcome = cases.at(arguments[i])(setup);
    std::printf("%s %s %" PRId64 "\n", arguments[i].c_str(),
                outcome.isRight ? "right" : "wrong", outcome.bytes);
    std::fflush(stdout);
  }
}
