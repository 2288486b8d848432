// Instructions by which the lanes of a member mask exchange values.

#include "Instructions/Lanewise.h"

namespace omp_simt::sim {

enum ShuffleMode : uint8_t { Up, Down, Butterfly, Indexed };
enum VoteMode : uint8_t { All, Any, Uniform, Ballot };
enum Reduction : uint8_t { Add, Min, Max, And, Or, Xor };

/// What a shuffle gives for a lane that takes no part in it.
constexpr uint64_t kPoison = 0x7FF7DEAD;

static void shuffle(Exchange &exchange, const Instruction &inst) {
  const Row &values = *exchange.sources[0];
  for (unsigned lane : Lanes{exchange.lanes}) {
    auto self = static_cast<int>(lane);
    auto b = static_cast<int>((*exchange.sources[1])[lane] % kWarpSize);
    uint64_t c = (*exchange.sources[2])[lane];
    auto segment = static_cast<int>((c >> 8) % kWarpSize);
    int bound = (self & segment) | (static_cast<int>(c % kWarpSize) & ~segment);
    int origin = std::array{self - b, self + b, self ^ b,
                            (self & segment) | (b & ~segment)}[inst.mode];
    bool inRange = inst.mode == Up ? origin >= bound : origin <= bound;
    if (!inRange)
      origin = self;
    exchange.origins[lane] = origin;
    exchange.results[0][lane] =
        hasLane(exchange.members[lane] & exchange.lanes, origin)
            ? values[origin]
            : kPoison;
    exchange.results[1][lane] = inRange;
  }
}

static void broadcast(Row &row, LaneMask lanes, uint64_t value) {
  for (unsigned lane : Lanes{lanes})
    row[lane] = value;
}

static void vote(Exchange &exchange, const Instruction &inst) {
  exchange.forGroups([&](LaneMask group) {
    LaneMask ayes = 0;
    for (unsigned lane : Lanes{group})
      ayes |= ((*exchange.sources[0])[lane] & 1) << lane;
    std::array<uint64_t, 4> outcomes = {ayes == group, ayes != 0,
                                        ayes == 0 || ayes == group, ayes};
    broadcast(exchange.results[0], group, outcomes[inst.mode]);
  });
}

static void match(Exchange &exchange, const Instruction &inst) {
  const Row &values = *exchange.sources[0];
  for (unsigned lane : Lanes{exchange.lanes}) {
    LaneMask group = exchange.members[lane] & exchange.lanes;
    LaneMask same = 0;
    for (unsigned other : Lanes{group})
      if (extend(values[lane] ^ values[other], inst.type) == 0)
        same |= laneBit(other);
    exchange.results[0][lane] = inst.mode == Any || same == group ? same : 0;
    exchange.results[1][lane] = same == group;
  }
}

static void reduce(Exchange &exchange, const Instruction &inst) {
  auto valueOf = [&](unsigned lane) {
    return static_cast<int64_t>(
        extend((*exchange.sources[0])[lane], inst.type));
  };
  exchange.forGroups([&](LaneMask group) {
    int64_t total = valueOf(firstLane(group));
    for (unsigned lane : Lanes{group & (group - 1)}) {
      int64_t value = valueOf(lane);
      total = std::array{total + value,          std::min(total, value),
                         std::max(total, value), total & value,
                         total | value,          total ^ value}[inst.mode];
    }
    broadcast(exchange.results[0], group, total);
  });
}

static void elect(Exchange &exchange, const Instruction &inst) {
  for (unsigned lane : Lanes{exchange.lanes}) {
    unsigned leader = firstLane(exchange.members[lane] & exchange.lanes);
    exchange.results[0][lane] = leader;
    exchange.results[1][lane] = lane == leader;
  }
}

ExchangeKind exchangeKindOf(const Instruction &inst) {
  if (inst.exchange == shuffle)
    return ExchangeKind::Shuffle;
  return inst.exchange == vote && inst.mode == Ballot ? ExchangeKind::Ballot
                                                      : ExchangeKind::Other;
}

static void finishCollective(Decoder &d, ExchangeHandler handler) {
  d.requireOneOf({"sync"});
  d.source(Type::B32);
  d.inst.flow = Flow::Collective;
  d.inst.exchange = handler;
}

void addWarpOpcodes(OpcodeTable &table) {
  table.add("shfl", Type::B32, [](Decoder &d) {
    d.inst.mode = d.requireOneOf({"up", "down", "bfly", "idx"});
    d.resultAndPredicate(Type::B32);
    for (unsigned i = 0; i < 3; ++i)
      d.source(Type::B32);
    finishCollective(d, shuffle);
  });
  table.add("vote", {Type::Pred, Type::B32}, [](Decoder &d) {
    d.inst.mode = d.requireOneOf({"all", "any", "uni", "ballot"});
    if ((d.inst.mode == Ballot) != (d.inst.type == Type::B32))
      d.fail("a ballot is .b32, and any other vote .pred");
    d.operands(d.inst.type, {Type::Pred});
    finishCollective(d, vote);
  });
  table.add("match", {Type::B32, Type::B64}, [](Decoder &d) {
    d.inst.mode = d.requireOneOf({"all", "any"});
    d.resultAndPredicate(Type::B32);
    d.source(d.inst.type);
    finishCollective(d, match);
  });
  table.add("redux", {Type::U32, Type::S32, Type::B32}, [](Decoder &d) {
    d.inst.mode = d.requireOneOf({"add", "min", "max", "and", "or", "xor"});
    if ((d.inst.mode >= And) != (d.inst.type == Type::B32))
      d.fail("the type does not suit the operation");
    d.uniformOperands(1);
    finishCollective(d, reduce);
  });
  table.add("elect", [](Decoder &d) {
    d.resultAndPredicate(Type::B32);
    finishCollective(d, elect);
  });
  table.add("activemask", Type::B32, [](Decoder &d) {
    d.result(Type::B32);
    d.inst.run = [](Step &step, const Instruction &inst) {
      broadcast(step.write(inst.results[0]), step.lanes, step.lanes);
    };
  });
}

} // namespace omp_simt::sim
