"""The other half of python.ts. The two talk in lines of JSON."""

import json

import cupy
import torch
from warpdock_ipc import open_in_cupy, share_tensor

tensor = torch.ones(4, 3, device="cuda")
print(json.dumps(share_tensor(tensor[1:3])), flush=True)

array = open_in_cupy(json.loads(input()))
array *= 10
cupy.cuda.Device().synchronize()
del array
print(json.dumps(tensor.sum(dim=1).tolist()), flush=True)
