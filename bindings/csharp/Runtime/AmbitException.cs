using System;

namespace Ambit
{
    /// <summary>How a call to the native library ended. Later releases may add more.</summary>
    public enum Status
    {
        /// <summary>It succeeded.</summary>
        Ok = 0,
        /// <summary>Nothing has that id or name.</summary>
        UnknownId = 1,
        /// <summary>Something has that id already.</summary>
        DuplicateId = 2,
        /// <summary>A coordinate is not a number within 16,777,216 of zero.</summary>
        BadCoordinate = 3,
        /// <summary>A size or an angle is out of range, or one for leaving is too small.</summary>
        BadSize = 4,
        /// <summary>A direction is zero or not a number.</summary>
        BadDirection = 5,
        /// <summary>An entity would be its own ancestor, or walls be shared in a chain.</summary>
        BadParent = 6,
        /// <summary>A moment is outside the history.</summary>
        BadMoment = 7,
        /// <summary>A list is longer than its limit.</summary>
        TooMany = 8,
        /// <summary>A list has the wrong number of items.</summary>
        BadLength = 9,
        /// <summary>A rotation's length is not within 1% of 1.</summary>
        BadRotation = 10,
        /// <summary>An argument is wrong in another way, which the message gives.</summary>
        BadArgument = 100,
        /// <summary>The results do not fit.</summary>
        BufferTooSmall = 101,
        /// <summary>The call is not possible now, as when a client is not in play.</summary>
        BadState = 102,
        /// <summary>After this, the object is fit only to be disposed.</summary>
        OutOfMemory = 103,
        /// <summary>The system refused something, such as a file or a socket.</summary>
        SystemError = 104,
    }

    /// <summary>
    /// The native library refused a call. The call has changed nothing, unless it says otherwise.
    /// </summary>
    public sealed class AmbitException : Exception
    {
        internal AmbitException(Status status, string message) : base(message) => Status = status;

        /// <summary>The class of the failure. The message gives its cause.</summary>
        public Status Status { get; }
    }
}
