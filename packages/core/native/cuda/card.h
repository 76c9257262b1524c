#pragma once

#include <warpdock/abi.h>

#include <string>

#include "cuda/api.h"

namespace warpdock {

// What can be known of a card without making a context on it.
struct Card {
  int handle;
  std::string name;
  cu::Uuid uuid;
  size_t memory;
  bool hasMemoryPools;
  wd_device properties;
};

Card describeCard(int index);

}  // namespace warpdock
