#pragma once

#include "backend/backend.h"

namespace warpdock {

Device& cpuDevice();

}  // namespace warpdock
