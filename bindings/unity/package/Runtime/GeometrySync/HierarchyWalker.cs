using System;
using System.Collections.Generic;
using UnityEngine;

namespace Sonotrace.Unity
{
    /// <summary>A resumable depth-first traversal. Last children come first, because Unity appends new objects.</summary>
    internal sealed class HierarchyWalker
    {
        private const int Unvisited = -1, EndMarker = -2;

        private readonly Stack<(Transform Transform, int RemainingChildren)> stack = new Stack<(Transform, int)>();
        private readonly Action<Transform> onFinished;

        /// <summary><paramref name="onFinished"/> receives each pushed root once its traversal has ended.</summary>
        public HierarchyWalker(Action<Transform> onFinished = null) => this.onFinished = onFinished;

        /// <summary>Suspends the current traversal until that of <paramref name="root"/> has ended.</summary>
        public void Push(Transform root)
        {
            stack.Push((root, EndMarker));
            stack.Push((root, Unvisited));
        }

        /// <summary>Returns null when every traversal has ended.</summary>
        public Transform GetNext()
        {
            while (stack.Count > 0)
            {
                (Transform transform, int remainingChildren) = stack.Pop();
                if (remainingChildren == EndMarker) onFinished?.Invoke(transform);
                else if (transform == null) continue;
                else if (remainingChildren == Unvisited) return Enter(transform);
                else if (Math.Min(remainingChildren, transform.childCount) - 1 is var childIndex && childIndex >= 0)
                {
                    if (childIndex > 0) stack.Push((transform, childIndex));
                    return Enter(transform.GetChild(childIndex));
                }
            }
            return null;
        }

        private Transform Enter(Transform transform)
        {
            int childCount = transform.childCount;
            if (childCount > 0) stack.Push((transform, childCount));
            return transform;
        }
    }
}
