"""The data of Xu, Chen and Chen (2023), which stays in its authors' repository."""
