"""Writes the files beside it: python save.py, with torch and safetensors.

Every .bin but module.bin holds the tensors of expected.safetensors.
"""

import os

import safetensors.torch
import torch

os.chdir(os.path.dirname(os.path.abspath(__file__)))
torch.manual_seed(1)

model = torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.BatchNorm1d(2))
state = model.state_dict()  # an OrderedDict with _metadata and an integer scalar
block = torch.randn(2, 3, 4)
state.update(
    block=block,
    same=block,
    tied=block.detach(),
    offset=block[1, 1:],
    permuted=block.permute(2, 0, 1),
    strided=block[:, 1:, 1::2],
    repeated=block[0, 1].expand(3, 4),
    positions=torch.arange(5).expand(1, -1),
    wide_stride=block.as_strided((1, 4), (70000, 1)),
    long=torch.arange(300).to(torch.uint8),
    empty=torch.zeros(0, 3),
    parameter=torch.nn.Parameter(torch.randn(2)),
)
for dtype in "float64 float16 bfloat16 int32 int16 int8 bool".split():
    state[dtype] = (10 * torch.randn(3, 2)).to(getattr(torch, dtype)).T
state["vægt"] = torch.tensor(0.5)

safetensors.torch.save_file(
    {name: t.detach().clone(memory_format=torch.contiguous_format) for name, t in state.items()},
    "expected.safetensors",
)
torch.save(state, "zip2.bin")
torch.save(state, "legacy2.bin", _use_new_zipfile_serialization=False)
torch.save(dict(state), "legacy4.bin", pickle_protocol=4, _use_new_zipfile_serialization=False)
torch.save(model[0], "module.bin")
torch.serialization.set_crc32_options(False)
torch.save(state, "zip4-no-crc.bin", pickle_protocol=4)
