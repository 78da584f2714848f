import pytest
import torch
from lightning import Callback, Trainer

from urbanlab.data import TableDataModule
from urbanlab.models import LSTM, CNNCustom, Perceptron
from urbanlab.runs.fitting import graphs
from urbanlab.runs.fitting.callbacks import Reseed
from urbanlab.runs.fitting.graphs import CUDAGraphs

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")


@pytest.fixture
def replays(monkeypatch):
    counted, replay = [], torch.cuda.CUDAGraph.replay
    monkeypatch.setattr(torch.cuda.CUDAGraph, "replay", lambda graph: counted.append(replay(graph)))
    return counted


def trained(towns, kind, *callbacks, **options):
    torch.manual_seed(0)
    data = TableDataModule(towns, target="gdp", levels=3, id="town", time="year")
    model = kind(data.spec, batch_size=35, **({} if kind is LSTM else {"dropout": 0.25}))
    quiet = {"logger": False, "enable_checkpointing": False, "enable_progress_bar": False}
    with torch.backends.cudnn.flags(enabled=True, deterministic=True):
        Trainer(max_epochs=4, devices=1, callbacks=[Reseed(0), *callbacks], **quiet, **options).fit(
            model, data
        )
    return model


@pytest.mark.gpu
@needs_gpu
@pytest.mark.parametrize("kind", [CNNCustom, Perceptron, LSTM])
@pytest.mark.parametrize("options", [{}, {"precision": "bf16-mixed"}, {"gradient_clip_val": 0.1}], ids=str)
def test_replayed_steps_end_in_the_weights_of_ordinary_ones(towns, kind, options, replays):
    ordinary, replayed = trained(towns, kind, **options), trained(towns, kind, CUDAGraphs([]), **options)
    assert len(replays) == replayed.global_step
    torch.testing.assert_close(replayed.state_dict(), ordinary.state_dict(), atol=1e-4, rtol=1e-3)
    assert "training_step" not in vars(replayed)


@pytest.mark.gpu
@needs_gpu
@pytest.mark.parametrize(
    ("others", "options"),
    [([Callback()], {}), ([], {"accumulate_grad_batches": 2}), ([], {"precision": "16-mixed"})],
)
def test_nothing_is_replayed_where_the_gradients_may_be_changed(towns, others, options, replays):
    assert trained(towns, Perceptron, CUDAGraphs(others), **options).global_step
    assert not replays


class Unrecorded:
    """In place of a graph: the same step, run anew each time."""

    def __init__(self, model, _):
        self.model = model

    def replay(self, batch):
        loss, parameters = self.model.loss(batch), list(self.model.parameters())
        self.gradients = list(zip(parameters, torch.autograd.grad(loss, parameters), strict=True))
        return loss.detach()


@pytest.mark.parametrize("options", [{}, {"precision": "bf16-mixed"}, {"gradient_clip_val": 0.1}], ids=str)
def test_lightning_clips_steps_and_logs_as_if_it_had_found_the_gradients_itself(towns, options, monkeypatch):
    monkeypatch.setattr(graphs, "_RecordedStep", Unrecorded)
    monkeypatch.setattr(CUDAGraphs, "device_type", "cpu")
    callback, options = CUDAGraphs([]), options | {"accelerator": "cpu"}
    ordinary = trained(towns, Perceptron, **options)
    monkeypatch.setattr(Perceptron, "backward", None)
    replayed = trained(towns, Perceptron, callback, **options)
    torch.testing.assert_close(replayed.state_dict(), ordinary.state_dict())
    assert replayed.trainer.callback_metrics["train_loss"] == ordinary.trainer.callback_metrics["train_loss"]
