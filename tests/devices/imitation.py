"""A second torch device in the CPU's memory, with a GPU's rules and real arithmetic.

Like CUDA it refuses mixed devices, `.numpy()` and, on request, what is not deterministic. Like Apple's MPS
it refuses float64. It has no kernels, autocast or memory of its own. Torch cannot unregister it, so it needs
a process to itself.
"""

import gc
from functools import partial

import numpy as np
import torch
from lightning import Trainer
from lightning.pytorch.accelerators import CPUAccelerator
from lightning.pytorch.strategies import SingleDeviceStrategy
from torch import Tensor, nn
from torch.utils import backend_registration
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map

from urbanlab.predictors import devices
from urbanlab.runs.fitting import hardware, trainer
from urbanlab.studies import train

NAME = "imitation"
aten = torch.ops.aten
_INDEXING = {
    aten.index.Tensor,
    aten.index_put.default,
    aten.index_put_.default,
    aten._index_put_impl_.default,
}

# From the list in the docstring of `torch.use_deterministic_algorithms`.
_UNREPEATABLE = {
    aten.median.dim,
    aten.histc.default,
    aten.grid_sampler_2d_backward.default,
    aten._adaptive_avg_pool2d_backward.default,
    aten.adaptive_max_pool2d_backward.default,
    aten.upsample_bilinear2d_backward.default,
    aten.upsample_bicubic2d_backward.default,
    aten.reflection_pad2d_backward.default,
}


class Elsewhere(Tensor):
    """A tensor that says it is on the second device. Its values are in `held`."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, held):
        layout = held.shape, held.stride(), held.storage_offset()
        tensor = Tensor._make_wrapper_subclass(cls, *layout, dtype=held.dtype, device=f"{NAME}:0")
        tensor.held = held
        return tensor

    @classmethod
    def __torch_dispatch__(cls, operation, types, arguments=(), options=None):
        return _compute(operation, arguments, options or {})

    def __repr__(self):
        return f"Elsewhere({self.held!r})"

    def tolist(self):
        return self.held.tolist()

    def __reduce_ex__(self, protocol):
        return self.held.__reduce_ex__(protocol)

    def __deepcopy__(self, memo):
        copy = self.detach().clone()
        return nn.Parameter(copy, self.requires_grad) if isinstance(self, nn.Parameter) else copy

    # Torch would copy arrays, lists and numbers to the device in C++, where no subclass is asked.
    def __getitem__(self, index):
        return super().__getitem__(_as_tensors(index))

    def __setitem__(self, index, value):
        value = value if torch.is_tensor(value) else torch.tensor(value, dtype=self.dtype)
        super().__setitem__(_as_tensors(index), value)

    def new_tensor(self, values):
        return torch.tensor(values, dtype=self.dtype, device=self.device)


def _as_tensors(index):
    if isinstance(index, tuple):
        return tuple(map(_as_tensors, index))
    listed = isinstance(index, np.ndarray | list)
    return torch.tensor(index, dtype=None if len(index) else torch.long) if listed else index


def _compute(operation, arguments, options):
    tensors = [each for each in tree_leaves((arguments, options)) if isinstance(each, Tensor)]
    reads = any(isinstance(each, Elsewhere) for each in tensors)
    writes = options["device"].type == NAME if options.get("device") else reads
    if not (reads or writes):
        return operation(*arguments, **options)
    if reads:
        _check_one_device(operation, arguments, tensors)
        if operation in _UNREPEATABLE and torch.are_deterministic_algorithms_enabled():
            raise RuntimeError(f"{operation} has no deterministic kernel on CUDA")
    values, settings = tree_map(_held, (arguments, options))
    if options.get("device"):
        settings["device"] = torch.device("cpu")
    given = {id(_held(each)): each for each in tensors} if operation._schema.is_mutable else {}

    def placed(result):
        if not isinstance(result, Tensor) or not (writes or id(result) in given):
            return result
        if id(result) not in given:
            if result.dtype == torch.float64:
                raise TypeError(f"{operation} gives float64, which Apple's GPUs lack")
            return Elsewhere(result)
        if (changed := given[id(result)]).shape != result.shape:
            changed.data = Elsewhere(result)
        return changed

    return tree_map(placed, _ON_THE_CPU.get(operation, operation)(*values, **settings))


def _held(value):
    return value.held if isinstance(value, Elsewhere) else value


def _check_one_device(operation, arguments, tensors):
    """The CPU may give single numbers, what is copied, and positions in a tensor of the device."""
    indexed = operation in _INDEXING and isinstance(arguments[0], Elsewhere)
    positions = set(map(id, arguments[1])) if indexed else set()
    strays = [
        each for each in tensors if type(each) is not Elsewhere and each.dim() and id(each) not in positions
    ]
    if strays and operation is not aten.copy_.default:
        raise RuntimeError(f"{operation} got tensors from two devices")


def _convolution_backward(gradient, inputs, weight, *rest):
    return aten.convolution_backward(gradient, inputs, weight, [gradient.shape[1]], *rest)


_ON_THE_CPU = {
    aten.convolution_overrideable.default: aten.convolution.default,
    aten.convolution_backward_overrideable.default: _convolution_backward,
}


class Dispatch(TorchDispatchMode):
    """Catches what makes a tensor on the device from none that is there."""

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        return _compute(operation, arguments, options or {})


class _Backend(backend_registration._DummyBackendModule):
    def get_amp_supported_dtype(self):
        return [torch.bfloat16]

    def get_rng_state(self, *_, **__):
        return torch.get_rng_state()

    def set_rng_state(self, *_, **__):
        pass


class _Accelerator(CPUAccelerator):
    def setup_device(self, device):
        pass


def _trainer(accelerator, strategy, **options):
    if accelerator == NAME:
        accelerator, strategy = "auto", SingleDeviceStrategy(f"{NAME}:0", _Accelerator())
    return Trainer(accelerator=accelerator, strategy=strategy, **options)


def _made_then_moved(make, values, *arguments, device=None, **options):
    tensor = make(values, *arguments, **options)
    return tensor if device is None else tensor.to(device)


def _lstm(forward, layer, steps):
    """Torch has recurrent cells for no device that is written in Python."""
    if not isinstance(steps, Elsewhere):
        return forward(layer, steps)
    assert all(isinstance(weight, Elsewhere) for weight in layer.parameters())
    start = [torch.zeros(layer.num_layers, len(steps), layer.hidden_size)] * 2
    weights = [weight.cpu() for weight in layer.parameters()]
    outputs = torch.lstm(steps.cpu(), start, weights, True, layer.num_layers, 0.0, True, False, True)[0]
    return outputs.to(steps.device), None


def install():
    """Make the device this process's GPU."""
    gc.set_threshold(200_000, 20, 100)
    gc.freeze()
    backend_registration._setup_privateuseone_for_python_backend(NAME, _Backend())
    torch.__future__.set_overwrite_module_params_on_conversion(True)
    torch.use_deterministic_algorithms(True)
    torch.autograd.set_multithreading_enabled(False)
    torch.tensor, torch.as_tensor = (
        partial(_made_then_moved, make) for make in (torch.tensor, torch.as_tensor)
    )
    forward = nn.LSTM.forward
    nn.LSTM.forward = lambda layer, steps: _lstm(forward, layer, steps)
    devices._sought = lambda *_: (f"{NAME}:0", None)
    hardware.DEVICES = (*hardware.DEVICES, NAME)
    trainer.Trainer = _trainer
    # A report takes longer than all the rest, and is made from files.
    train.write_run_report = lambda _: None
    Dispatch().__enter__()
