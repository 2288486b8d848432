// A warp per row, for rows of any length; later passes over a row hit the
// cache.

#include "Common.cuh"

#include <cfloat>

KERNEL softmax(int quads, int n, const float4 *__restrict__ x,
               float4 *__restrict__ y) {
  unsigned row = globalThread() / 32, lane = threadIdx.x % 32;
  if (row >= n)
    return;
  x += size_t{row} * quads;
  y += size_t{row} * quads;
  float top = -FLT_MAX, total = 0;
#pragma unroll 4
  for (int i = lane; i < quads; i += 32) {
    float4 v = x[i];
    top = fmaxf(fmaxf(top, v.x), fmaxf(v.y, fmaxf(v.z, v.w)));
  }
#pragma unroll
  for (int distance = 16; distance > 0; distance /= 2)
    top = fmaxf(top, __shfl_xor_sync(kAllLanes, top, distance));
#pragma unroll 4
  for (int i = lane; i < quads; i += 32) {
    float4 v = x[i];
    total +=
        expf(v.x - top) + expf(v.y - top) + expf(v.z - top) + expf(v.w - top);
  }
  float scale = 1 / laneSum(total);
#pragma unroll 4
  for (int i = lane; i < quads; i += 32) {
    float4 v = x[i];
    y[i] = {expf(v.x - top) * scale, expf(v.y - top) * scale,
            expf(v.z - top) * scale, expf(v.w - top) * scale};
  }
}

KERNEL layer_norm(int quads, int n, const float4 *__restrict__ x,
                  const float4 *__restrict__ gain,
                  const float4 *__restrict__ bias, float4 *__restrict__ y) {
  unsigned row = globalThread() / 32, lane = threadIdx.x % 32;
  if (row >= n)
    return;
  x += size_t{row} * quads;
  y += size_t{row} * quads;
  float length = 4 * quads, mean = 0, variance = 0;
#pragma unroll 4
  for (int i = lane; i < quads; i += 32) {
    float4 v = x[i];
    mean += v.x + v.y + v.z + v.w;
  }
  mean = laneSum(mean) / length;
#pragma unroll 4
  for (int i = lane; i < quads; i += 32) {
    float4 v = x[i];
    for (float element : {v.x, v.y, v.z, v.w})
      variance += (element - mean) * (element - mean);
  }
  float scale = 1 / sqrtf(laneSum(variance) / length + 1e-5F);
#pragma unroll 4
  for (int i = lane; i < quads; i += 32) {
    float4 v = x[i], g = gain[i], b = bias[i];
    y[i] = {(v.x - mean) * scale * g.x + b.x, (v.y - mean) * scale * g.y + b.y,
            (v.z - mean) * scale * g.z + b.z, (v.w - mean) * scale * g.w + b.w};
  }
}

// A lane adds its two elements, and the warp scans the pairs' sums.
KERNEL prefix_sum(int pairs, int n, const double2 *__restrict__ x,
                  double2 *__restrict__ y) {
  unsigned row = globalThread() / 32, lane = threadIdx.x % 32;
  if (row >= n)
    return;
  x += size_t{row} * pairs;
  y += size_t{row} * pairs;
  double carry = 0;
  for (int start = 0; start < pairs; start += 32) {
    int i = start + lane;
    double2 v = i < pairs ? x[i] : double2{0, 0};
    double sum = v.x + v.y;
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
      double below = __shfl_up_sync(kAllLanes, sum, distance);
      if (lane >= distance)
        sum += below;
    }
    sum += carry;
    if (i < pairs)
      y[i] = {sum - v.y, sum};
    carry = __shfl_sync(kAllLanes, sum, 31);
  }
}
