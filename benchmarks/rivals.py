"""What linreg-viz is timed against. Run as `python rivals.py NAME ARGUMENT TARGET`."""

import sys


def solar_park():
    import numpy as np

    random = np.random.RandomState(42)
    temperature = random.uniform(20, 48, 100)
    return temperature, 1.8 * temperature + 15 + random.normal(0, 5, 100)


def plain(writer, target):
    """The script that one would write by hand: two panels, 1400x600, 100 frames."""
    import matplotlib.pyplot as plt
    import numpy as np
    from matplotlib.animation import FuncAnimation

    x, y = solar_park()
    design = np.column_stack([np.ones(len(x)), (x - x.mean()) / x.std()])
    path = [np.array([10, -2 * x.std()])]
    while len(path) < 100:
        path.append(path[-1] - 0.1 * design.T @ (design @ path[-1] - y) / len(y))
    fitted = np.array(path) @ design.T
    losses = np.mean((fitted - y) ** 2, axis=1)

    plt.switch_backend("agg")
    figure, (fit, loss) = plt.subplots(1, 2, figsize=(14, 6))
    fit.scatter(x, y, color="orange", label="Data")
    (line,) = fit.plot(x, fitted[0], linewidth=3, label="Model")
    (curve,) = loss.semilogy(losses, linewidth=3, label="MSE")
    fit.set(xlabel="Ambient temperature (°C)", ylabel="Power output (MW)", title=" ")
    loss.set(xlabel="Epoch", ylabel="Mean squared error")
    for axes in (fit, loss):
        axes.grid()
        axes.legend(loc="upper right")
    figure.suptitle("Gradient descent fits a line to solar output")
    figure.tight_layout()
    figure.set_layout_engine(None)

    def update(epoch):
        line.set_ydata(fitted[epoch])
        curve.set_data(np.arange(epoch + 1), losses[: epoch + 1])
        fit.set_title(f"Epoch {epoch}, MSE {losses[epoch]:.1f}")

    FuncAnimation(figure, update, 100).save(target, writer=writer, fps=20)


def linesight(writer, target):
    """The nearest peer, at its own 800x500, for 100 frames."""
    import matplotlib

    matplotlib.use("agg")
    from linesight import LinearRegression

    x, y = solar_park()
    x = ((x - x.mean()) / x.std())[:, None]
    model = LinearRegression(learning_rate=0.05, epochs=100, store_history=True)
    model.fit(x, y)
    model.animate_training(x, y, skip_frames=1, display=False).save(target, writer=writer, fps=20)


if __name__ == "__main__":
    {"plain": plain, "linesight": linesight}[sys.argv[1]](*sys.argv[2:])
