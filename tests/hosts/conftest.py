from tests.cluster.conftest import undisturbed

__all__ = ["undisturbed"]
